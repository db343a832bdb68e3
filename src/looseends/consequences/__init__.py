"""What a repository's changes left behind: retirements -> mentions -> candidates -> gate -> findings."""

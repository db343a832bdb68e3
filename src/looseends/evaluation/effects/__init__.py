"""What followed each delivery, and what a holdout shows that it caused."""

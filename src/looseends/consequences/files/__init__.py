"""Reading the tree at the standpoint: what each file is for, and what kind of text is where."""

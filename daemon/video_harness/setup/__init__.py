"""Setting the product up on a machine, and finding out what is wrong with it."""

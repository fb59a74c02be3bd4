"""Setting the product up on a machine, and remark out what is wrong with it."""

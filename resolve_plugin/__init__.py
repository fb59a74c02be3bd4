"""What runs in Resolve's own Python: the standard library and 3.6 syntax only.

It is installed under another package name, so its imports are relative.
"""

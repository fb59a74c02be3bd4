"""Kills the daemon and its workers while clients index, edit, back up and render, and checks that nothing is lost."""

"""Installs the real hosts, runs them offline, and asks them which skills they load."""

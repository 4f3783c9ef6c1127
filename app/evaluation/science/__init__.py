"""Suites in the layout of ScienceAgentBench: each task asks for a program, and has a script that scores its output."""

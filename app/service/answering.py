"""TRANSITIONAL: until service.py names `Jobs.perform`."""

from app.service.jobs import Jobs

answer = report = Jobs.perform

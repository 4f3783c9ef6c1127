"""TRANSITIONAL: until service.py names `Jobs.perform`."""

from app.service.jobs import Jobs

train = Jobs.perform

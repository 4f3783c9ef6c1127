request-follow-up = Follow-up:

request-follow-up = 追加の指示:

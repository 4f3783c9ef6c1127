token-title = Use elsewhere
token-about = Whoever holds a token can read { $kind ->
    [boards] all tiles of this board
   *[analyses] this tile
}, with any filter values and the scripts, and nothing else.
token-name = Where it will be used
token-example = Such as: the intranet
token-lasts = It lasts
token-days = { $days } days
token-until-revoked = Until it is revoked
token-make = Make a token
token-once = Copy it now: it is shown only this once.
token-token = Token
token-frame = To embed in a web page
token-csv = CSV for Excel, Power BI or Grafana; give the token as the password
token-copy = Copy
token-copied = Copied
token-made = Made { $date }
token-expires = Ends { $date }
token-revoke = Revoke
token-none = There are no tokens.

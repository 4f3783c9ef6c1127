account-sign-in = Sign in
account-sign-out = Sign out
account-key = Key
account-key-hint = The secret that your operator gave you. It is kept until you close this tab.
account-wrong-key = That key is not known. Check it, and try again.
account-with-provider = Sign in with your organization
account-with-key = Use a key instead
account-name = ID for sharing: { $name }
account-today = Today
account-month = This month
account-spent = { $unit ->
    [tokens] { $spent } tokens
   *[cost] Cost { $spent }
}
account-spent-of = { $unit ->
    [tokens] { $spent } of { $most } tokens
   *[cost] Cost { $spent } of { $most }
}
account-used-up = Used up

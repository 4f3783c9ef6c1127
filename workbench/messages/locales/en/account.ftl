account-sign-in = Sign in
account-sign-out = Sign out
account-key = Key
account-key-hint = The secret that your operator gave you. It is kept until you close this tab.
account-wrong-key = That key is not known. Check it, and try again.

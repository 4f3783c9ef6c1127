admin-only = Only an administrator may do this. The operator names them in DSSTAR_ADMINS.
admin-no-prices = A budget of cost needs prices. Set DSSTAR_INPUT_PRICE and DSSTAR_OUTPUT_PRICE, or give the budget in tokens.
admin-days-reversed = `since` is later than `until`. Give the earlier day as `since`.
admin-over-budget = You have used up your { $period ->
    [day] daily
   *[month] monthly
} budget of { $most } { $unit ->
    [tokens] tokens
   *[cost] in cost
}. It is renewed at { $when }; an administrator can raise it before then. Saved analyses and boards still work.
admin-title = Administration
admin-usage = Usage and budgets
admin-trail = Audit trail
admin-person = Person
admin-runs = Questions this month
admin-month-tokens = Tokens this month
admin-month-cost = Cost this month
admin-nothing-spent = Nobody has asked anything this month.
admin-budget = Budget
admin-budget-of = Budget of { $name }
admin-budget-hint = An empty field follows the server's setting. With 0, they can ask nothing.
admin-budget-field = { $name ->
    [daily_tokens] Tokens a day
    [monthly_tokens] Tokens a month
    [daily_cost] Cost a day
   *[monthly_cost] Cost a month
}
admin-no-limit = No limit
admin-keep = Save
admin-time = Time
admin-deed = Action
admin-data = Data set
admin-particulars = Details
admin-tokens = Tokens
admin-cost = Cost
admin-token = Read-only token
admin-member-as = { $kind ->
    [dataset] The data set
    [conversation] A conversation
    [board] A board
   *[analysis] An analysis
}, with { $member } as { $role ->
    [editor] editor
   *[viewer] viewer
}
admin-every-action = All actions
admin-every-person = Show everyone
admin-all-data = Show all data sets
admin-no-entries = No entry matches.
admin-action = { $action ->
    [ask] Asked
    [view] Viewed
    [download] Downloaded
    [create] Created
    [delete] Deleted
    [share] Shared
    [unshare] Ended a share
    [publish] Published
    [unpublish] Stopped publishing
    [make-token] Made a token
    [revoke-token] Revoked a token
    [sign-in] Signed in
    [set-budget] Set a budget
    [shut-out] Shut out
   *[change] Changed
}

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

settings-wrong = A setting is wrong. { $problems }. See .env.example.
settings-unreadable = The file .env cannot be read ({ $cause }). Save it as UTF-8.
settings-no-prices = DSSTAR_MAX_RUN_COST needs prices. Set DSSTAR_INPUT_PRICE and DSSTAR_OUTPUT_PRICE.

settings-wrong = 設定が正しくありません。{ $problems }。.env.example をご覧ください。
settings-unreadable = .env を読めません（{ $cause }）。UTF-8 で保存してください。
settings-no-prices = DSSTAR_MAX_RUN_COST には単価が必要です。DSSTAR_INPUT_PRICE と DSSTAR_OUTPUT_PRICE を設定してください。

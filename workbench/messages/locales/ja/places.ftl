places-no-database = DSSTAR_DATABASES: { $number } 番目の項目が、名前とデータベースの組になっていません。shop=postgresql://user:password@host/shop の形で、名前は半角英数字で書いてください。

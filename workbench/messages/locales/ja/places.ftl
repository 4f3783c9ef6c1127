places-no-database = DSSTAR_DATABASES: { $number } 番目の項目が、名前とデータベースの組になっていません。shop=postgresql://user:password@host/shop の形で、名前は半角英数字で書いてください。
places-no-name = DSSTAR_DATA_FOLDERS: { $address } には半角英数字の名前が必要です。sales=アドレス の形で書いてください。

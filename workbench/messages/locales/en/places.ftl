places-no-database = DSSTAR_DATABASES: entry { $number } is not a name and a database. Write each as shop=postgresql://user:password@host/shop, with a name of ASCII letters and digits.
places-no-name = DSSTAR_DATA_FOLDERS: { $address } needs a name of ASCII letters and digits. Write it as sales=ADDRESS.

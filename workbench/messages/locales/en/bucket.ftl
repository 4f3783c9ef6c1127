bucket-address = { $address } is not the address of a bucket. Write az://container/prefix, abfss://container@account.dfs.core.windows.net/prefix or s3://bucket/prefix, with no key in it. A file on the web must be downloaded first.
bucket-pattern = { $address } has a *, but patterns are not expanded. Give the folder, or one object.
bucket-options = { $address } is followed by a ? and options. Only an Azure SAS may stand there: remove them.
bucket-no-account = The storage account is not known. Set AZURE_STORAGE_ACCOUNT or AZURE_STORAGE_CONNECTION_STRING, or write abfss://container@account.dfs.core.windows.net/prefix.
bucket-azure-not-signed-in = Nobody is signed in to Azure. Run `az login`, give this machine a managed identity, or set AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN.
bucket-aws-not-signed-in = Nobody is signed in to AWS. Run `aws sso login` or `aws configure`, check AWS_PROFILE, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
bucket-needs-extra = Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. To sign in with a profile or a role instead, install dsstar's extra `s3`, which is boto3.
bucket-sign-in-refused = { $address } refused the sign-in ({ $code }). { $cloud ->
    [s3] Check that the access key and its secret are right, and have not expired.
   *[azure] Check that the key or SAS is this account's and has not expired, and that the account's firewall lets this machine in.
}
bucket-no-grant = This identity may not read { $address } ({ $code }). { $cloud ->
    [s3] Grant it s3:ListBucket and s3:GetObject.
   *[azure] Give it the role Storage Blob Data Reader, or use a SAS with read and list permissions.
}
bucket-other-region = { $address } is in another region. Set AWS_REGION to the bucket's.
bucket-absent = { $address }: there is no bucket or container named { $name }. Check its spelling, and the account.
bucket-empty = { $address } has no files. A prefix is a whole folder name, and its case counts: check its spelling.
bucket-archived = An object under { $address } is in archive storage, and cannot be read. Restore it, or give a prefix without it.
bucket-failed = { $address } answered with an error ({ $code }). Check the address, or try again later.
bucket-unreachable = { $address } cannot be reached at { $host }. Check the account or endpoint, the network and any proxy. An earlier copy is not used, since it may be out of date.
bucket-too-many = { $address } has more than { $most } objects. Give a narrower prefix, or raise DSSTAR_MAX_FILES.
bucket-too-large = { $address } holds { $size } MB, and the limit is { $most } MB. Give a narrower prefix, or raise DSSTAR_MAX_BUCKET_MB and DSSTAR_CACHE_MB.
bucket-unsafe-key = { $address } has an object named { $key }. A name with //, a step of . or .., or a control character cannot be a file's. Rename it, or give a prefix without it.
bucket-not-served = { $address } lists { $key }, but does not serve it as listed. Its name may begin or end with a slash. Rename it, or give a prefix without it.
bucket-keeps-changing = Objects under { $address } kept changing while they were fetched, last { $key }. Try again once they are written, or give a prefix without them.
bucket-logged-table = It is part of a Delta Lake or Iceberg table, whose log is not read: rows that were updated or deleted may be counted. Export the table as plain Parquet, or ask the database that serves it.

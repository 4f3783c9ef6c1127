recipe-invalid = レシピが正しくありません: { $cause }。レシピはバージョン { $version } の JSON 文書です。{ $way ->
   *[cli] `dsstar describe PATH --show-recipe` でひな形を出力できます。
    [http] データセットの説明にある `recipe` をひな形にしてください。
    [page] データセットのページに表示されるものをひな形にしてください。
}
recipe-too-long = レシピが { $most } バイトを超えています。修正する表と列だけを残してください。
recipe-fits-no-file = このレシピは { $file } 用ですが、そのような名前のファイルがありません。"file" を直すか、削除してください。

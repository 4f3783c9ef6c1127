parameter-unknown = この分析にパラメーター「{ $name }」はありません。指定できるのは { $known } です。
parameter-none = この分析にはパラメーターがないため、「{ $name }」は指定できません。絞り込む値を含めて質問し、その分析を保存してください。
parameter-wrong-type = パラメーター「{ $name }」には{ $type }を指定してください。{ $value } は使えません。
parameter-type-text = 文字列を1つ
parameter-type-integer = 整数
parameter-type-number = 数値
parameter-type-boolean = true または false
parameter-type-date = 日付（2024-03-31、今日、today-30d など）
parameter-type-month = 年月（2024-03、今月、先月など）
parameter-too-long = 「{ $name }」の値が長すぎます。文字列は { $chars } 文字まで、リストは { $items } 個までです。
parameter-no-value = 「{ $given }」ではパラメーターを指定できません。--param 名前=値 の形で書いてください。
parameter-in-statement = スクリプトがパラメーター「{ $name }」をクエリや式に直接埋め込んでいるため、{ $value } がコードとして解釈されてしまいます。別の値を選ぶか、:{ $name } で値を渡すようにスクリプトを直してください。
parameter-set = 質問文の条件に代えて、{ $values } で計算した結果です。
parameter-no-row = { $values } に該当する行はありません。

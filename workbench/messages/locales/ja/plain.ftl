plain-roc-auc = { $target } が「{ $name }」の行とそうでない行を 1 つずつ比べると、モデルは { $score } の割合で前者を上位に置きます。当て推量なら 50% です。
plain-roc-auc-classes = あるクラスの行とそうでない行を 1 つずつ比べると、モデルは { $score } の割合で前者にそのクラスの確率を高く付けます。当て推量なら 50% です。
plain-pr-auc = モデルの順位で上から選んでいくと、選んだ行のうち平均 { $score } が「{ $name }」です。無作為に選ぶと { $baseline } です。
plain-pr-auc-classes = クラスごとにモデルの順位で上から選んでいくと、選んだ行のうち平均 { $score } がそのクラスです。無作為に選ぶと { $baseline } です。
plain-log-loss = モデルが正解のクラスに付ける確率は、おおむね { $score } です。クラスの割合だけから答えると { $baseline } です。
plain-accuracy = モデルは { $score } の行でクラスを当てます。常に最も多いクラスを答えると { $baseline } です。
plain-f1 = 各クラスの行を見つける力と、答えたときの正しさを合わせた値は { $score } です。常に最も多いクラスを答えると { $baseline } です。
plain-mae = 予測のずれは平均 { $usual } です。常に中央値を答えると { $baseline } ずれます。
plain-rmse = 予測のずれは平均 { $usual } です。大きな外れを重く数えると { $score } で、常に平均を答えた場合は { $baseline } です。
plain-r2 = モデルは、行ごとの { $target } のばらつきの { $share } を説明します。

plain-lift = モデルの上位 1 割の行に、{ $target } が「{ $name }」の行の { $tenth } が含まれます（無作為の { $times } 倍）。上位 3 割では { $third } です。
plain-lift-total = モデルの上位 1 割の行が、{ $target } の合計の { $tenth } を占めます。上位 3 割では { $third } です。

plain-chance = { $target } が「{ $name }」になる確率
plain-amount = { $target } の予測値
plain-effect-rises = { $column } が大きいほど、{ $outcome }は上がります（{ $first } で { $at_first }、{ $second } で { $at_second }）。
plain-effect-falls = { $column } が大きいほど、{ $outcome }は下がります（{ $first } で { $at_first }、{ $second } で { $at_second }）。
plain-effect-peak = { $column } が大きくなると、{ $outcome }はいったん上がってから下がります（{ $first } で { $at_first }、{ $second } で { $at_second }）。
plain-effect-trough = { $column } が大きくなると、{ $outcome }はいったん下がってから上がります（{ $first } で { $at_first }、{ $second } で { $at_second }）。
plain-effect-levels = { $column } 別では、{ $outcome }は「{ $first }」が最も高く（{ $at_first }）、「{ $second }」が最も低くなります（{ $at_second }）。
plain-not-causes = 各効果は、ほかの列を変えない場合のモデルの見込みです。結果の原因を示すものではありません。

plain-threshold = 指定のコストでは、確率が { $threshold } を超える行の `prediction` を「{ $name }」にします。テスト用の行では全体の { $flagged } が対象になり、「{ $name }」の { $caught } を捉えます。誤りのコストは 100 行あたり { $cost } です（しきい値 50% では { $cost_at_half }、どの行も対象にしないと { $cost_of_none }、全行を対象にすると { $cost_of_all }）。
plain-threshold-no-gain = このコストでは、全行を同じに扱う場合と比べて節約になりません。

plain-heading = わかりやすく言うと
plain-heading-lift = リフト
plain-lift-top = モデルの上位の行
plain-lift-held = 含まれる割合

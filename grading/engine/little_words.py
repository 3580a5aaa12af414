"""The few words that the engine knows by heart, without capitals or accents. The models know the rest."""


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Common words that the other side's languages hardly use.
ENGLISH = _set("""
    the and of to is are were be been it its that this these those they them their there you your we our he she his
    what which why how when where who with from for by at or not does did can could would should have has had because
    if than then more each about into but one two some any all name give state explain describe
""")
FOREIGN = _set("""
    il lo la le gli di del della che non una un sono si perche nel con ed ha piu cosa quali el los las que es en por
    para se como mas les des du est et une pas dans pour qui sur au ce ne der das und ist nicht ein eine zu den von mit
    sie wird werden auf ich wie im de het een van niet zijn op dat voor nao uma da dos em com och att det og ikke er som
    na nie sie jest je ve bir bu ja ei yang dan
""")
# What holds a sentence together, and a bare list of terms lacks.
GLUE = ENGLISH | FOREIGN | _set("a an as in on so up no i e l al per die am y o")
JOINING = _set("and or e ed o und oder y et ou")

# "Don't" is the words "don" and "t".
NEGATIONS = _set("""
    no false falso nein nee nej non nao nie
    not t never none nothing nobody neither nor without cannot cant dont doesnt didnt isnt arent wasnt wont
    mai senza nessun nessuno nessuna niente nicht kein keine keinen keiner niemals ohne nunca sin ningun nada
    ne pas jamais sans aucun niet geen nooit sem не ни без degil لا ليس لم 不 没 无
    werent havent hasnt hadnt couldnt wouldnt shouldnt mustnt aint nowhere hardly neanche nemmeno nulla keinem keines
    nichts weder ni tampoco ninguno ninguna nadie n rien aucune nem nenhum nenhuma niets zonder bez nigdy inte ikke ei
    нет никогда yok tidak bukan لن غير नहीं 非 未
""")
NEGATING_PREFIXES = _set("un in im il ir non dis de des a an anti mis s on ne nie nicht не")
NUMBER_WORDS = _set("""
    zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand
    million half twice due tre quattro cinque sei sette otto nove dieci cento mille zwei drei vier funf sechs sieben
    acht neun zehn hundert dos tres cuatro cinco seis siete ocho nueve diez cien deux trois quatre cinq sept huit dix
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen sixty seventy eighty ninety billion dozen once
    double triple quarter first second third fourth fifth ii iii iv uno undici dodici quindici venti trenta quaranta
    cinquanta sessanta milione doppio primo secondo terzo eins elf zwolf zwanzig tausend doce veinte mil neuf vingt cent
    один два три четыре пять 一 二 三 四 五 六 七 八 九 十 百 千 万
""")

"""Words by which pages label their parts. Patterns match `plain` text: lower case, without accents.

They are hints: the detector also learns labels in other languages from what pages repeat.
"""

import re
import unicodedata
from functools import cache


@cache
def _bare(character: str) -> str:
    return unicodedata.normalize("NFD", character.lower())[0]


def plain(text: str) -> str:
    """Lower case without accents, character for character, so that positions carry over."""
    return text.lower() if text.isascii() else "".join(map(_bare, text))


def _words(choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])")


LABELS = {
    "author": _words(
        r"by|(?:authors?|writer|autor(?:ka|a|es|i)?|auteur|autore)(?:\(a\)| clanku)?|about me|o mne|sobre mim"
        r"|(?:na)?psala?(?:\(a\)|/a)?|(?:vlozil|pridal|publikoval|zverejnil)(?:\(a\)|a)?"
        r"|od(?: uzivatele| autora)?|por|texto de|von|par|door|from(?=:)"
    ),
    "topic": _words(
        r"categor(?:y|ies|ias?)|topics?|section|filed (?:under|in)|posted in|in|under|rubri(?:ka|ky|ce)"
        r"|kategori[ei]|temat?a?|sekce|assunto|sec?cao|editoria|em"
    ),
    "gender": _words("gender|sex|pohlavi|sexo|genero|geschlecht"),
    "age": _words("age|aged|vek|idade|edad|alter"),
    "location": _words("location|city|country|bydliste|mesto|lokalita|localidade|localizacao|cidade"),
    "occupation": _words("occupation|industry|profession|povolani|profese|profissao|ocupacao"),
}
# In class names, attributes and link addresses.
MARKS = {
    "author": _words(
        r"\w*authors?|author(?:name|s)|autor(?:ka|a|es|i)?|byline|creator|writer|poster|user(?:name)?"
        r"|uzivatel|members?|memberlist|profile?|perfil|nick(?:name)?|fn"
    ),
    "topic": _words(r"cat|categor(?:y|ies|ias?)|topics?|(?:article)?section|rubrik[ay]|kategorie|temat?a?"),
    "gender": LABELS["gender"],
    "age": LABELS["age"],
    "location": LABELS["location"],
    "occupation": LABELS["occupation"],
}
# Values that name their field without a label.
BARE = {
    "gender": _words("female|male|woman|man|non-?binary|muz|zena|masculino|feminino|homem|mulher"),
    "age": re.compile(r"(?<!\d)\d\d?(?= (?:years old|years|let|roku|roky|anos)\b(?! ago| atras))"),
}
PUBLICATION = re.compile("publi|posted|created|vydano|postado")
NOT_PUBLICATION = re.compile(
    "updat|modif|edited|revis|lastmod|joined|regist|since|birth|born|last (?:visit|seen|post)"
    "|a[kc]?tuali[zs]|uprav|zmen|naroz|clenem|editad|desde|nascim"
)
NOT_WRITER = _words(
    r"photos?|photograph\w*|foto\w*|images?|illustrat\w+|powered|theme|design\w*|hosted|built|generated"
    r"|edited|translated|reviewed|prelozila?|traduzido|editado|desenvolvido|tema por|sponsored|logged"
)
NOBODY = _words("anonymous|anonym|anonymni|anonimo|unknown|guest|none|null|undefined|n/a")
ROLE = _words(
    r"writer|editor\w*|reporter|correspondent\w*|columnist|contributor|analyst|director|manager|officer|staff"
    r"|professor\w*|president\w*|founder|engineer|university|institute|press|news|times|redakt\w+|redac\w+"
    r"|jornalista|colunista|reporterka"
)
WROTE = re.compile(r" (?:wrote|writes|says|said|replied|(?:na)?psala?|pise|rika|escreveu|disse|diz)\b")
TAGS = re.compile(r"(?:tags?|tagged|labels?|stitky|etiquetas|marcadores)\b")
CONNECTIVES = _words("on|at|in|dne|v|ve|em|no|na|as|posted|published|publicado|publikovano|vydano")

_COMMENTS = (
    r"comments?|responses?|repl(?:y|ies)|thoughts? on|komentar(?:e|u)?|reakc[ei]|odpovedi?"
    r"|comentarios?|respostas?|kommentare?|commentaires?"
)
COMMENTS_HEADING = re.compile(
    rf"\W*(?:(?:\d+|one|no|readers?'?s?'?|your|leave a|add a|vase|pridat|deixe um) )?"
    rf"(?:{_COMMENTS}|discussion|disku[sz]e|discussao)"
    r"(?: (?:to|on|from|k|ke|ctenaru|dos?|para|em|sobre)\b.*| [“\"].*)?[\W\d]*"
)
COMMENTS_MARK = re.compile(
    r"(?<![a-z])(?<!has-)(?<!with-)(?<!no-)(?<!tag-)(?<!category-)"
    r"(?:comments?(?:list|s?area|body|text|box)?|komm?entare?|commentaires?|comentarios?|disku[sz]e|replies|respond)"
    r"(?![a-z]|-(?:open|closed|enabled))"
)
SUMMARY_MARK = _words("perex|lead|summary|excerpt|subtitle|standfirst|dek|teaser|resumo|bio|sidebar")
LEAD_MARK = _words("perex|lead|excerpt|standfirst|dek|teaser(?:text)?|intro|vorspann|chapo|resumo")
FURNITURE_MARK = _words(
    r"nav|navbar|menu|(?:bread)?crumbs?|sidebar|footer|byline|dateline|captions?|credits?|tags|share|sharing"
    r"|social|related|newsletter|advert\w*|ads?|affiliate|disclaimer|disclosure|cookies?|pagination"
)
READ_MORE = re.compile(
    r"\W*(?:read (?:more|on|the rest)|continue reading|more\W*$|cist (?:dal|vic|cely)|cely clanek"
    r"|pokracovat ve cteni|le(?:r|ia) mais|continu(?:e|ar) (?:a ler|lendo))"
)
BYLINE = re.compile(
    r"\W*(?:posted|published|written|by|this entry"
    r"|napsala?|publikovano|vydano|escrito|postado|publicado|por) "
)
BYLINE_LABEL = re.compile(r"(?:(?:posted|written|escrito|publicado|postado) )?(?:by|por|napsala?|about) ")

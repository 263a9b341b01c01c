"""Personal and possessive pronouns, which follow a story's point of view more than its author."""

from stylome.corpus import Corpus
from stylome.engine.screening import languages_of
from stylome.errors import StylomeError
from stylome.tasks.classic.counts import FREQUENCIES, is_tabled

_TABLE_WORDS = 300


def _declined(stems: str, endings: str) -> str:
    return " " + " ".join(stem + ending for stem in stems.split() for ending in endings.split(","))


# A form that is mostly an article or a verb, such as French "le", is not listed.
PRONOUNS = {
    "cs": "já mě mne mi mně mnou ty tebe tě tobě ti tebou on ona ono oni ony ho jeho jej něho něj mu jemu "
    "němu něm jím ním jí ní ji ni my nás nám námi vy vás vám vámi jich nich jim nim jimi nimi ně jejich "
    "můj tvůj svůj náš váš"
    + _declined("m tv sv", "oje,oji,ojí,ého,ému,ém,ým,ou,é,ých,ými")
    + _declined("naš vaš", "e,eho,emu,em,ím,í,i,ich,im,imi")
    + _declined("jej", "í,ího,ímu,ím,ích,ími"),
    "de": "ich mich mir du dich dir er ihn ihm sie ihnen sich wir uns euch euer"
    + _declined("mein dein sein ihr unser", ",e,em,en,er,es")
    + _declined("eur", "e,em,en,er,es"),
    "en": "i me my mine myself we us our ours ourselves you ye your yours yourself thou thee thy thyself "
    "he him his himself she her hers herself they them their themselves",
    "es": "yo me mí conmigo tú te ti contigo vos usted ustedes él ella ellos ellas le les se nos os "
    "nosotros nosotras vosotros vosotras mi mis tu tus su sus"
    + _declined("mí tuy suy nuestr vuestr", "o,a,os,as"),
    "fr": "je j me m moi tu te t toi il elle ils elles lui eux se soi nous vous leur leurs mon ma mes ton ta "
    "tes son sa ses notre nos votre vos",
    "it": "io me mi tu te ti egli ella lui lei esso essa essi esse noi ci voi vi loro si sé miei tuoi suoi"
    + _declined("mi tu su", "o,a,e")
    + _declined("nostr vostr", "o,a,i,e"),
    "la": "ego me mihi tu te tibi nos nobis vos vobis se sibi is ea id eius ei eum eam eo eae eorum earum "
    "eis eos eas ille illa illud illius illi illum illam illo illae illorum illarum illis illos illas "
    "meus tuus suus noster vester" + _declined("me tu su nostr vestr", "a,um,i,ae,o,am,orum,arum,is,os,as"),
    "nl": "ik mij me mijn jij je jou jouw u uw hij hem zij ze haar wij we ons onze jullie hen hun zich"
    + _declined("me mij je u hem haar ons zich", "zelf"),
    "pl": "ja mnie mi mną ty ciebie cię tobie ci tobą on ona ono oni one go jego niego mu jemu niemu nim jej "
    "niej ją nią my nas nam nami wy was wam wami ich nich im nimi je mój twój swój nasi wasi"
    + _declined("mo two swo", "ja,je,jego,jej,jemu,ją,i,im,ich,imi")
    + _declined("nasz wasz", ",a,e,ego,ej,emu,ą,ym,ych,ymi"),
    "pt": "eu me mim comigo tu te ti contigo você vocês ele ela eles elas lhe lhes si nós vós vos"
    + _declined("meu minha teu tua seu sua nosso nossa vosso vossa dele dela", ",s"),
}


def pronouns_of(corpus: Corpus) -> set[str]:
    """The pronouns of the texts' main language."""
    rows = corpus.columns.get(FREQUENCIES, [])
    texts = [" ".join(list(rows[0])[:_TABLE_WORDS])] if is_tabled(corpus) else corpus.texts
    language = next(iter(languages_of(texts)), None)
    if language not in PRONOUNS:
        raise StylomeError(
            f"The texts' language is {language or 'unclear'}, and pronouns are listed only for "
            f"{', '.join(PRONOUNS)}. Delete them from a word list, and give that with --wordlist."
        )
    return set(PRONOUNS[language].split())

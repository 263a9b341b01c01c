"""Which words show a style, and which may only follow the subject."""

from functools import cache

import numpy as np

from stylome.encoder.model import load_encoder
from stylome.text.analysis import Analysis
from stylome.text.tokens import token_hashes

SUBJECT, STYLE, SPELLING, NEUTRAL = range(4)

_ENGLISH = """
a an the this that these those some any no every each either neither both all another other others such much
many more most less least few fewer several enough own same i me my mine myself we us our ours ourselves you
your yours yourself it its itself they them their theirs themselves one ones who whom whose which what
whatever whichever whoever whenever wherever someone somebody something anyone anybody anything everyone
everybody everything nobody nothing none somewhere anywhere everywhere nowhere about above across after
against along alongside amid among around as at before behind below beneath beside besides between beyond by
despite down during except for from in inside into near of off on onto out outside over past per regarding
since through throughout to toward under unlike until up upon versus via with within without and but or nor so
yet because although though while whereas if unless whether when where why how than once whereby wherein am is
are was were be been being do does did doing have has had having can cannot could may might must shall should
will would ought not never always often sometimes seldom usually again already still just only even ever also
too very quite rather fairly pretty somewhat almost nearly barely hardly scarcely merely simply really truly
actually basically literally totally completely absolutely entirely utterly definitely certainly surely
clearly obviously apparently evidently presumably probably possibly perhaps maybe hopefully honestly frankly
seriously unfortunately fortunately luckily sadly especially particularly generally typically mostly mainly
largely partly slightly extremely highly incredibly exactly essentially eventually finally currently recently
lately suddenly immediately initially ultimately firstly secondly lastly however therefore thus hence moreover
furthermore nevertheless nonetheless meanwhile otherwise instead indeed anyway anyhow somehow accordingly
consequently additionally likewise similarly thereby therein thereof hereby namely overall altogether here
there now then soon later ago away together else well yes oh ah please thanks etc lot lots bit thing things
stuff get gets got getting gotten think guess suppose reckon seem seems seemed let sure i'm i've i'd i'll
we're we've we'd we'll you're you've you'd you'll it's it'll they're they've they'd they'll that's that'll
there's here's what's who's let's isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't
couldn't won't wouldn't shouldn't mustn't
"""
# Turns of phrase are built from these, but how often each comes depends on who or what is spoken of.
_ENGLISH_NEUTRAL = """
he him his himself she her hers herself he's he'd he'll she's she'd she'll way ways fact course matter case
point time times end go goes going went gone make makes made take took come came say said says tell know knew
thought mean see look want keep put give able good better best great right long far first last next done back
need like kind sort known seen given taken
"""
# Forms that have a commoner twin, so that choosing one says something whatever the text is about.
_ENGLISH_SPELLINGS = """
im ive youre youve theyre thats theres whats hes shes isnt arent wasnt werent dont doesnt didnt havent
hasnt cant couldnt wont wouldnt shouldnt aint ain't y'all gonna wanna gotta kinda sorta dunno lemme gimme
outta cuz coz cos tho thru altho til till u ur ya yeah yea yep yup nope nah ok okay pls plz thx ppl btw imo
imho fyi afaik iirc idk tbh lol lmao omg haha hahaha hehe heh hmm ugh anyways alright alot abit aswell noone
atleast infact incase eachother everytime whilst amongst amidst towards afterwards learnt spelt dreamt burnt
colour colours favour favourite behaviour honour humour neighbour labour flavour centre theatre grey realise
realised recognise organise organised apologise analyse programme travelling cancelled defence judgement
definately definatly recieve recieved seperate wierd untill tommorow tomorow occured beleive becuase becasue
teh truely realy finaly basicly probaly prolly freind thier wich goverment neccessary begining arguement
suprise suprised tounge rediculous accomodate acheive existance independant noticable publically
"""
_ENGLISH_SHARE, _LOOKED_AT_TOKENS = 0.3, 5000


@cache
def _english() -> list[np.ndarray]:
    return [token_hashes(words) for words in (_ENGLISH, _ENGLISH_SPELLINGS, _ENGLISH_NEUTRAL)]


def is_english(analysis: Analysis) -> bool:
    words = analysis.hashes[:_LOOKED_AT_TOKENS][analysis.is_word[:_LOOKED_AT_TOKENS]]
    return np.isin(words, _english()[0]).sum() > _ENGLISH_SHARE * len(words)


def roles_of(hashes: np.ndarray, english: bool) -> np.ndarray:
    """Each word's role. Outside English, the style words are the encoder's commonest of each language."""
    if not english:
        return np.where(load_encoder().common_words.columns(hashes) >= 0, STYLE, SUBJECT)
    return np.select([np.isin(hashes, own) for own in _english()], [STYLE, SPELLING, NEUTRAL], SUBJECT)

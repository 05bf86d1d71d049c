"""Which Windows code page a text is in, once it is known not to be Unicode."""

import re

from mindpixel.core.errors import BadFile

# General detectors misjudge short Latin texts. Asking whether one language has all the letters does not.
_WESTERN = "àâæçéèêëîïôœùûüÿ äöüßé áéíñóúüªº áàâãçéêíóôõúªº àèéìòù æøåéèóô åäöéšž áðéíóúýþæö"
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű čćđšž ăâîşţ",
    "cp1254": "âçğıi̇îöşüû",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž",
    "mac_roman": _WESTERN,
}
# Bytes read in the wrong code page give that script's commonest characters only by chance.
_COMMON_SIGNS = {
    "cp932": "のにはをたがでてとしれさいかすまるなりもンー。？",
    "gb18030": "的一是不了在人有我他这中大来上个能会吗水可以比都用天，。？",
    "cp950": "的一是不了在人有我他這中大來上個能會嗎水可以比都用天，。？",
    "cp949": "이다는의에을를하가고은한로기지사서니까습있나요인입",
}
_COMMON_LETTERS = {
    "cp1251": "оеаинтсрвлкмдя",
    "cp1253": "αοιετνσηρπάίόέ",
    "cp1255": "יוהלארתמבשם",
    "cp1256": "اليمونهرتبة",
    "cp874": "านรอกเงมยลวี่้ั",
}
_PUNCTUATION = "‘’“”–—…«»\xa0".encode("cp1252")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{5,}|(?<![a-zA-Z\x80-\xff])[\x80-\xff]{3,4}+(?![a-zA-Z])")
_WORD_LETTER = re.compile(r"(?<=[^\W\d_])[^\W\d_\x00-\x7f]|[^\W\d_\x00-\x7f](?=[^\W\d_])")
_MISREAD = re.compile(
    r"[a-zA-Z][^\w\s\x00-\x7f’‘“”–—…´·\xad°×÷]+[a-zA-Z]|[a-z][¹³¼¾][a-z]|[£¥³][a-z]{2}|[a-z][À-ÞŠŒŽŸ]|\ufffd"
)
_UNKNOWN = "The file is not UTF-8, and its encoding cannot be told for certain: save it as CSV UTF-8."


def guess_codepage(sample: bytes) -> str:
    sample = b"\n".join(line for line in sample.splitlines() if not line.isascii())
    bare = sample.translate(None, _PUNCTUATION)
    high = len(re.findall(rb"[\x80-\xff]", bare))
    if sum(map(len, _FOREIGN_WORD.findall(bare))) * 2 > high:
        return _other_script(sample)
    for codepage, alphabets in _ALPHABETS.items():
        if codepage == "mac_roman" and not re.search(rb"[\x80-\x9f]", sample):
            continue
        text = sample.decode(codepage, "replace")
        letters = set("".join(_WORD_LETTER.findall(text)).lower())
        if not _MISREAD.search(text) and any(letters <= set(alphabet) for alphabet in alphabets.split()):
            return codepage
    # English borrows letters from every western alphabet.
    if len(_MISREAD.findall(sample.decode("cp1252", "replace"))) * 20 <= high:
        return "cp1252"
    return _other_script(sample)


def _other_script(sample: bytes) -> str:
    for common, least in ((_COMMON_SIGNS, 0.15), (_COMMON_LETTERS, 0.55)):
        shares = sorted((_share(sample, codepage, common[codepage]), codepage) for codepage in common)
        (second, _), (first, codepage) = shares[-2:]
        if first >= max(least, second + 0.15):
            return codepage
    # The general detector knows more languages, but needs more text.
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=[*_COMMON_SIGNS, *_COMMON_LETTERS]).best()
    if best is None or best.coherence < 0.2:
        raise BadFile(_UNKNOWN)
    return best.encoding


def _share(sample: bytes, codepage: str, common: str) -> float:
    text = re.sub(r"[\x00-\x7f]", "", sample[:20_000].decode(codepage, "replace"))
    hits = sum(map(text.count, common))
    return hits / len(text) if hits > 1 and text.count("\ufffd") * 50 <= len(text) else 0

"""The words for yes and no, which files and replies share.

A cell in a column of answers may hold any of them. In a reply, the three groups differ in where a word
counts. A change to these lists changes how replies are read, so it needs a new `READER_VERSION`.
"""

import re

from mindpixel.core.normalization import normalize

# Each row has a language's words for yes, and then its words for no.
# These mean yes or no wherever they make up a whole clause.
_CLEAR = {
    "English": ("yes,yeah,yep,yup,true", "no,nope,nah,false"),
    "Arabic": ("نعم", "لا"),
    "Bengali": ("হ্যাঁ,হাঁ", "না"),
    "Chinese": ("是,是的,对,對,对的,對的", "否,不,不是,不是的,不对,不對,唔係"),
    "Dutch and German": ("ja", "nee,nein"),
    "French": ("oui", "non"),
    "Greek": ("ναι,ναί", "όχι,οχι"),
    "Hebrew": ("כן", "לא"),
    "Hindi": ("हाँ,हां,जी हाँ,जी हां", "नहीं,नही,जी नहीं"),
    "Indonesian and Malay": ("iya", "tidak,bukan"),
    "Italian and Spanish": ("sì,sí", "no"),
    "Japanese": ("はい", "いいえ"),
    "Korean": ("네", "아니요,아니오,아뇨,아닙니다"),
    "Marathi": ("होय", "नाही"),
    "Persian": ("بله,بلی,آره", "خیر,نه,نخیر"),
    "Polish": ("tak", "nie"),
    "Portuguese": ("sim", "não"),
    "Punjabi": ("ਹਾਂ", "ਨਹੀਂ"),
    "Russian": ("да", "нет"),
    "Swahili": ("ndiyo,ndio", "hapana"),
    "Tamil": ("ஆம்,ஆமாம்", "இல்லை"),
    "Telugu": ("అవును", "కాదు,లేదు"),
    "Thai": ("ใช่,ใช่ครับ,ใช่ค่ะ", "ไม่ใช่,ไม่ใช่ครับ,ไม่ใช่ค่ะ"),
    "Turkish": ("evet", "hayır,hayir"),
    "Ukrainian": ("", "ні"),
    "Urdu": ("ہاں,جی ہاں", "نہیں,جی نہیں"),
    "Vietnamese": ("vâng", "không,không phải"),
}
# These have other uses, so they count only where a reply opens, or after a label such as "Answer:".
_OPENING = {
    "Arabic": ("أجل,صحيح", "كلا,خطأ"),
    "Chinese": ("係,正确,正確,真,会,會,能,可以,有", "错,錯,错误,錯誤,假,不会,不會,不能,不可以,没有,沒有"),
    "Danish, Norwegian and Swedish": ("ja", "nej,nei"),
    "Dutch": ("waar", "onwaar"),
    "French": ("vrai", "faux"),
    "German": ("wahr", "falsch"),
    "Hindi": ("सही,सत्य", "गलत,ग़लत,असत्य"),
    "Indonesian and Malay": ("ya,benar", "salah"),
    "Italian, Portuguese and Spanish": ("si,vero,verdadeiro,verdadero", "nao,falso"),
    "Korean": ("예,참", "거짓"),
    "Polish": ("prawda", "fałsz"),
    "Russian": ("истина,верно", "ложь,неверно"),
    "Thai": ("จริง", "ไม่,ไม่จริง,เท็จ"),
    "Turkish": ("doğru", "yanlış,yanliş"),
    "Ukrainian": ("так", ""),
    "Vietnamese": ("có,đúng", "sai"),
}
# These count only as a whole reply. In a longer one they may be a letter, a number or another word.
_ALONE = {
    "Letters and digits": ("y,t,1", "n,f,0"),
    "Croatian, Czech, Romanian and Serbian": ("da,ano", "ne,nu"),
}

# Hebrew points, Arabic vowels and tatweel, and the invisible joiners and direction marks.
_OPTIONAL_MARKS = re.compile("[\u05b0-\u05bc\u0640\u064b-\u0652\u200c-\u200f]")


def fold_answer(text: str) -> str:
    """Return the text in the form in which the words are looked up. Accents stay, as "sí" is not "si"."""
    return _OPTIONAL_MARKS.sub("", normalize("NFKC", text).casefold())


def _index_words(languages: dict[str, tuple[str, str]]) -> dict[str, bool]:
    return {
        fold_answer(word): answer
        for yes_words, no_words in languages.values()
        for answer, words in ((True, yes_words), (False, no_words))
        for word in words.split(",")
        if word
    }


CLEAR_WORDS = _index_words(_CLEAR)
OPENING_WORDS = _index_words(_OPENING)
WHOLE_REPLY_WORDS = _index_words(_ALONE)
ANSWER_WORDS = CLEAR_WORDS | OPENING_WORDS | WHOLE_REPLY_WORDS

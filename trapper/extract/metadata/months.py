"""Month names in the common languages of the web."""

import unicodedata
from functools import cache

# January to December. A slash separates forms of one month.
_NAMES = {
    "en": "january february march april may june july august september october november december",
    "de": "januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september "
    "oktober november dezember",
    "fr": "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre "
    "novembre décembre/decembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre "
    "noviembre diciembre",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
    "dezembro",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
    "dicembre",
    "ca": "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "ro": "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie "
    "noiembrie decembrie",
    "nl": "januari februari maart/mrt april mei juni juli augustus september oktober november "
    "december",
    "sv": "januari februari mars/marts april maj juni juli augusti september oktober november "
    "december/desember",
    "fi": "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta "
    "elokuuta syyskuuta lokakuuta marraskuuta joulukuuta",
    "pl": "stycznia/styczeń lutego/luty marca/marzec kwietnia/kwiecień maja/maj "
    "czerwca/czerwiec lipca/lipiec sierpnia/sierpień września/wrzesień "
    "października/październik listopada/listopad grudnia/grudzień",
    "cs": "ledna/leden února/únor března/březen dubna/duben května/květen června/červen "
    "července/červenec srpna/srpen září října/říjen listopadu prosince/prosinec",
    "sk": "januára februára marca apríla mája júna júla augusta septembra októbra novembra "
    "decembra",
    "sr": "januara/januarja februara/februarja marta aprila maja juna/junija jula/julija "
    "avgusta/avgust septembra/septembar oktobra/oktobar novembra/novembar decembra/decembar",
    "hr": "siječnja/siječanj veljače/veljača ožujka/ožujak travnja/travanj svibnja/svibanj "
    "lipnja/lipanj srpnja/srpanj kolovoza/kolovoz rujna/rujan listopada/listopad "
    "studenoga/studenog/studeni prosinca/prosinac",
    "hu": "január február március április május június július augusztus szeptember október "
    "november december",
    "tr": "ocak şubat mart nisan mayıs/mayis haziran temmuz ağustos eylül ekim kasım/kasim "
    "aralık/aralik",
    "id": "januari februari maret/mac april mei juni juli/julai agustus/agt/ogos september "
    "oktober november desember/disember",
    "ru": "января/январь февраля/февраль марта/март апреля/апрель мая/май июня/июнь июля/июль "
    "августа/август сентября/сентябрь октября/октябрь ноября/ноябрь декабря/декабрь",
    "uk": "січня/січень лютого/лютий березня/березень квітня/квітень травня/травень "
    "червня/червень липня/липень серпня/серпень вересня/вересень жовтня/жовтень "
    "листопада/листопад грудня/грудень",
    "bg": "януари/јануар февруари/фебруар март април май/мај юни/јун юли/јул август "
    "септември/септембар октомври/октобар ноември/новембар декември/децембар",
    "el": "ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου "
    "σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου",
    "ar": "يناير/جانفي فبراير/شباط/فيفري مارس/آذار أبريل/ابريل/إبريل/نيسان/أفريل مايو/أيار/ماي "
    "يونيو/حزيران/جوان يوليو/تموز/جويلية أغسطس/اغسطس/آب/أوت سبتمبر/أيلول أكتوبر/اكتوبر "
    "نوفمبر ديسمبر",
    "fa": "ژانویه/جنوری فوریه/فروری مارس/مارچ آوریل/اپریل مه/مئی ژوئن/جون ژوئیه/جولائی "
    "اوت/اگست سپتامبر/ستمبر اکتبر/اکتوبر نوامبر/نومبر دسامبر/دسمبر",
    "he": "ינואר/בינואר פברואר/בפברואר מרץ/במרץ אפריל/באפריל מאי/במאי יוני/ביוני יולי/ביולי "
    "אוגוסט/באוגוסט ספטמבר/בספטמבר אוקטובר/באוקטובר נובמבר/בנובמבר דצמבר/בדצמבר",
    "hi": "जनवरी फरवरी/फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर/सितम्बर "
    "अक्टूबर/अक्तूबर नवंबर/नवम्बर दिसंबर/दिसम्बर",
    "bn": "জানুয়ারি ফেব্রুয়ারি মার্চ এপ্রিল মে জুন জুলাই আগস্ট সেপ্টেম্বর অক্টোবর নভেম্বর ডিসেম্বর",
    "th": "มกราคม กุมภาพันธ์ มีนาคม เมษายน พฤษภาคม มิถุนายน กรกฎาคม สิงหาคม กันยายน ตุลาคม พฤศจิกายน ธันวาคม",
}
# Its "listopad" and "lip" are a month earlier than the Polish ones, so the page must be Croatian.
_CROATIAN = "hr"


def month_number(word: str, language: str = "") -> int:
    """Return 1 to 12 for a month's name or abbreviation, and 0 for any other word."""
    return _spellings(language[:2] == _CROATIAN).get(_fold(word), 0)


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


@cache
def _spellings(croatian: bool) -> dict[str, int]:
    others = _index([names for code, names in _NAMES.items() if code != _CROATIAN])
    own = _index([_NAMES[_CROATIAN]])
    return others | own if croatian else own | others


def _index(languages: list[str]) -> dict[str, int]:
    full = {
        _fold(name): number
        for names in languages
        for number, forms in enumerate(names.split(), 1)
        for name in forms.split("/")
    }
    short: dict[str, int] = {}
    for name, number in full.items():
        # Finnish is not abbreviated this way, and its November starts with "mar".
        for start in () if name.endswith("kuuta") else (name[:3], name[:4], name[:5]):
            short[start] = number if short.get(start, number) == number else 0
    return short | full

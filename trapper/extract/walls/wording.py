"""What walls say, in the common languages.

Everything here is matched against folded text: lower case, no accents, no apostrophes, and one
space for each run of other punctuation.
"""

# ruff: noqa: E501
import re
import unicodedata
from functools import cache

DESCRIPTIONS = {
    "blocked": "a bot check or a refusal",
    "soft_404": 'a "not found" page',
    "login_wall": "a sign-in page",
    "consent_wall": "a consent page",
    "error_page": "an error page",
}

# Words that a wall's headline may carry without becoming the headline of something else.
FILLER = re.compile(
    r"\b(?:w?h?o+ps|ups|uh oh|oh no|hoppla|(?:were |we are )?sorry|please|the|this|that|is|was|has"
    r"|been|be|http|error|fehler|erreur|errore|erro|fout|ошибка|die|diese|la|cette|esta|bitte)\b"
)

# Whole headlines, without the filler.
HEADLINES = {
    "blocked": """
        just a moment|one moment|one more step|attention required|access denied|access blocked
        |access restricted|access forbidden|access to page denied|(40[13] )?forbidden|403|blocked
        |429|(429 )?too many requests|rate limit(ed| exceeded)|you (have|are) (being rate limited|blocked)
        |request (rejected|blocked|unsuccessful)|pardon our interruption|(re)?captcha|ddos guard
        |(vercel )?security (check|checkpoint|verification|challenge)( required)?|client challenge
        |(human|bot|browser|robot) (verification|check|challenge|detection)|verification required
        |are you (a )?(human|robot|bot)|robot or human|making sure youre not a bot|you are a bot
        |(verify|verifying|confirm|prove) (that )?(you are|youre) (a human|human|not a (ro)?bot)
        |(checking|verifying) your (browser|connection)|robot challenge screen|oh noes
        |(451 )?unavailable for legal reasons|not available in your (country|region)|web page blocked
        |you are now in (line|(a )?queue)|ad ?blocker detected|(unsupported|outdated) browser
        |(your )?browser (not supported|out of date)
        |unusual (traffic|activity)( detected)?|radware (bot manager )?captcha( page)?
        |zugriff verweigert|nur einen moment|einen moment|sicherheits(uber)?prufung
        |sind sie ein mensch|acces (refuse|interdit|bloque)|un instant|verification de securite
        |acceso denegado|un momento|verificacion de seguridad|acesso negado|um momento
        |accesso negato|ci siamo quasi|toegang geweigerd|even geduld|odmowa dostepu
        |доступ (запрещен|ограничен)|один момент|вы не робот|проверка браузера|erisim engellendi
        |访问被拒绝|拒绝访问|安全验证|人机验证|请稍候|アクセスが拒否されました|しばらくお待ちください
        |접근이 거부되었습니다|تم رفض الوصول
    """,
    "soft_404": """
        4(04|10)( page)?|410 gone|(404 )?(((requested |web )?page|file|article|content|document
        |post|product|story|resource|site|url) )?(not|cannot|cant|could not|couldnt) found( 404)?
        |(404 )?(page|article|content|document|post) (does not exist|doesnt exist|no longer exists
        |(not|isnt|no longer) available|unavailable|missing|removed|deleted|gone|expired)
        |nothing (found|here)|no such page|we (cant|cannot|couldnt|could not) find (your )?page
        |(video|account|profile) (unavailable|not found|doesnt exist)|domain (for sale|expired)
        |(404 )?(seite )?(wurde )?nicht gefunden|seite existiert nicht
        |(404 )?page (est )?(introuvable|non trouvee|inexistante|nexiste (pas|plus))
        |(404 )?pagina (no encontrada|nao encontrada|non trovata|niet gevonden|no existe|negasita)
        |nie znaleziono strony|strona nie (istnieje|została znaleziona)|stranka (nenalezena|nebyla nalezena)
        |sidan (hittades inte|kunde inte hittas)|siden (blev ikke fundet|ble ikke funnet)|sivua ei loytynyt
        |az oldal nem talalhato|sayfa bulunamadı|halaman tidak ditemukan|khong tim thay trang
        |(404 )?страница не наидена|сторінку не знаидено|η σελιδα δεν βρεθηκε
        |(404 )?(页面(不存在|未找到|找不到了?)|找不到(页面|网页|網頁|頁面)|頁面不存在)
        |(404 )?(お探しの)?ページ[がは]見つかりません(でした)?|페이지를 찾을 수 없습니다
        |الصفحة غير موجودة|הדף לא נמצא|صفحه (پیدا|یافت) نشد|पृष्ठ नहीं मिला|ไม่พบหน้า
    """,
    "login_wall": """
        (member |user |staff |subscriber |account )?(log|sign) ?(in|on)( required| to continue
        | to your account| ?to \\w+( \\w+)?| or (sign up|register))?|(401 )?unauthori[sz]ed
        |(authentication|authori[sz]ation|subscription|password) required|(members|subscribers) only
        |subscribe to (read|continue( reading)?)|password protected|session expired
        |anmelden|anmeldung( erforderlich)?|einloggen|connexion|se connecter|connectez vous
        |identifiez vous|inicia(r)? sesion|inicio de sesion|entrar|iniciar sessao|accedi|inloggen
        |zaloguj sie|logowanie|logga in|giris yap|вход|воити|авторизация|登录|登入|ログイン|로그인
        |تسجيل الدخول
    """,
    "consent_wall": """
        before you continue( to \\w+( \\w+)?)?|we (value|care about|respect) your privacy|cookie ?wall
        |(cookie )?consent( required)?|cookies (required|disabled)|age (verification|check)
        |are you (over )?(18|21)( or (older|over))?
        |bevor (sie|du) (zu \\w+ )?(weitergehen|fortfahren|weitergehst)|avant de continuer
        |avant dacceder a \\w+|antes de (continuar|ir a \\w+)|prima di continuare( su \\w+)?
        |voordat je verdergaat( naar \\w+)?|privacy gate|прежде чем переити к \\w+
    """,
    "error_page": """
        50[0234]|(50[0234] )?(internal server|bad gateway|gateway time ?out
        |service (temporarily )?unavailable)|(site |website |page )?temporarily (unavailable|down|offline)
        |((web)?site )?(down for|under|undergoing|closed for) (scheduled )?maintenance
        |maintenance( mode| in progress)?|(web)?site (maintenance|offline|unavailable)
        |(well|we will) (right back|back( soon| shortly)?)|something went wrong|an (unexpected )?occurred
        |establishing a database connection|welcome to nginx|apache2 \\w+ default page
        |(scheduled|temporary) maintenance|there a problem with service
        |(we are |were )?(experiencing |having )?technical difficulties
        |account suspended|bandwidth limit exceeded|wartungsarbeiten|wartungsmodus
        |(site )?en maintenance|(sitio )?en mantenimiento|(site )?em manutencao|sito in manutenzione
        |przerwa techniczna|технические работы|сервис временно недоступен|(系统|网站)维护中?
        |(ただいま)?メンテナンス中(です)?|(서비스|시스템) 점검 ?중(입니다)?
    """,
}  # fmt: skip
# Headlines made of filler, or of little else.
ERROR_HEADLINE = re.compile(
    r"(server |database |application |runtime |fatal |internal )?(error|fehler|erreur|ошибка)"
)

# "404: ..." is the same in every language.
NUMBERED_404 = re.compile(r"(?:error )?404 ?[:.|–—-] ", re.IGNORECASE)

# Sentences in which a wall speaks to its visitor. `~` stands for a few words.
SENTENCES = {
    "blocked": """
        (verify|verifying|confirm|prove|make sure|making sure|checking|check|know|show) (that |us )?(you are|youre) (a human|human|a real (person|visitor)|not a (ro)?bot)
        |checking (your browser|if the site connection is secure)|verifying your (browser|connection)
        |review the security of your connection|enable javascript and cookies to continue
        |(unusual|suspicious|automated) (traffic|activity|requests) from your|think (that )?you (are|were) a bot
        |your (ip( address)?|request|access|connection) ~(has been|was|is) (\\w+ )?(blocked|denied|banned|limited|flagged)
        |you (have been|are being|ve been) (blocked|rate limited)|youve been blocked
        |you (dont|do not) have permission to (access|view)|access to this (page|site|website|resource) (has been|is) (denied|blocked)
        |the requested url was rejected|incapsula incident id|press (and )?hold to confirm
        |(complete|solve) the (security check|captcha|challenge) ~to (access|continue|proceed)
        |you have exceeded (the|your) (rate|request) limit|disable your ad ?blocker to (continue|read|view)
        |(complete|solve) the (puzzle|captcha|challenge) ~to (show|prove|confirm|verify)
        |(sent|made|making) too many requests|security service to protect (itself|against)
        |enable js and disable any ad blocker|your request is being verified|protected by anubis
        |(site|website|content|page) is (not available|unavailable) in your (country|region|location)
        |dass sie (ein mensch|kein (ro)?bot(er)?) sind|ob sie ein mensch sind|ihr browser wird (uber|ge)pruft
        |que vous (etes (un )?humain|netes pas un robot)|que (eres|usted es|es) (un )?(ser )?humano|que no (eres|es) un robot
        |(que|se) voce (e (um )?humano|nao e um robo)|(di essere|che sei) (un )?(essere )?umano|non (sei|essere) un robot
        |dat (u|je) (een mens|geen robot) bent|ze (nie jestes robotem|jestes czlowiekiem)
        |что вы (не робот|человек)|запросы отправляли вы а не робот|请完成(安全|人机|下方)?验证|确认您是真人
        |(人間である|ロボットではない)ことを確認|(사람인지|로봇이 아님을) 확인|انك لست روبوت
    """,
    "soft_404": """
        (page|article|content|document|file|url|post|story|resource|product|item) (that )?(you|youre|youve) ~(looking for|requested|asked for|wanted|after|trying to \\w+|tried to \\w+) ~(not|cannot|cant|couldnt|doesnt|isnt|wasnt|no longer|removed|moved|deleted|unavailable)
        |(this|that|the requested) (web ?)?(page|article|url|document|post|content|video) ~(((could|can|was|is) not|cannot|cant|couldnt|wasnt) (be )?found|(does not|doesnt|no longer) (seem to )?exists?|(is no longer|isnt) available|has been (removed|deleted|taken down))
        |(cant|cannot|couldnt|could not|unable to|not able to|didnt) (seem to )?(find|locate) (the|that|this) (page|article)
        |(cant|cannot|couldnt) find what (youre|you are|you were) looking for perhaps
        |(this|that) page (has gone|went|is) missing|nothing was found at this location|this domain (name )?(is|may be) for sale|this domain has expired
        |(angeforderte|gesuchte|gewunschte|aufgerufene|diese) seite ~(nicht gefunden|existiert (leider )?nicht|nicht (mehr )?(verfugbar|vorhanden)|gibt es (leider )?nicht)
        |(cette page|page (que vous \\w+( \\w+)?|demandee|recherchee)) ~(nexiste (pas|plus)|introuvable|nest plus disponible|na pas ete trouvee)
        |(esta pagina|pagina (que ~\\w+|solicitada)) (no|nao|ya no|ja nao) (existe|se (ha )?(encuentra|encontro|encontrado|pudo)|foi encontrada|esta disponi[bv]le?)
        |no (hemos podido|pudimos|podemos) encontrar la pagina|pagina (che ~\\w+|richiesta|cercata) non (esiste|e (stata trovata|piu disponibile|disponibile))
        |pagina ~(bestaat niet|niet (worden )?gevonden)|strona ~nie (istnieje|została (od|z)naleziona)
        |страниц[аы] ~(не наидена|не существует|была удалена)|такои страницы нет|aradıgınız sayfa ~bulunam
        |(访问|查找|请求)的(页面|网页)\\w{0,6}(不存在|未找到|已被?删除)|ページ[はが]\\w{0,12}(見つかりません|存在しません)
        |페이지를 찾을 수 없|الصفحة ~غير موجودة
    """,
    "login_wall": """
        (log ?in|sign ?in|logged in|signed in|subscribe|register) (or \\w+ (\\w+ ){0,3})?(now )?to (continue|keep reading|(view|read|see|access|unlock) (this|the (full|rest|page|article|content)))
        |you (must|need to|have to) (be )?(log|sign)(ged|ed)? ?in(?! to (post|comment|reply|leave|vote|add|rate|write))( first| to)
        |(content|page|post) is password protected|your session has expired
        |melden sie sich an um (fortzufahren|weiterzulesen|diese)|sie mussen (angemeldet|eingeloggt) sein um diese
        |connect(ez vous|er) pour (continuer|lire|acceder)
        |inici[ae]r? sesion para (continuar|ver|seguir|acceder)|faca login para (continuar|ver|acessar)
        |accedi per (continuare|leggere)|log in om (verder|door) te|zaloguj sie aby (kontynuowac|zobaczyc)
        |(воидите|авторизуитесь) ~чтобы (продолжить|прочитать)|请先登录|登录后(查看|继续)|ログインが必要です|로그인이 필요
    """,
    "consent_wall": """
        (accept|allow|enable|agree to|consent to) ~cookies (in order )?to (continue|access|view|read|proceed|enter)
        |to (continue|proceed|access this \\w+|read this \\w+) ~(accept|allow|enable|agree to) ~cookies
        |we use cookies and data to|confirm (that )?you are (over|at least) (18|21)
        |mit werbung (und tracking )?(weiter)?(lesen|nutzen)|accept(ez|er) les cookies pour (continuer|acceder)
    """,
    "error_page": """
        (site|website|server|page) is (currently|temporarily) (down|unavailable|offline|undergoing|under maintenance)
        |(site|website) is (down for|undergoing|under) (\\w+ )?maintenance|(were|we are) (currently )?(performing|doing|undergoing) (\\w+ ){0,2}maintenance
        |briefly unavailable for scheduled maintenance|(well|we will) be back online
        |error establishing a database connection|there has been a critical error on (this|your) website
        |(server|website) encountered an (internal|unexpected) error|something went wrong ~try again
        |error (has )?occurred while processing (your|this|the) request|a (client|server) side exception has occurred
        |(warning|error) (mysqli?|pg) (real )?p?connect|sqlstate hy000|fatal error uncaught|server error in application|this account has been suspended
        |wegen wartungsarbeiten ~nicht (erreichbar|verfugbar)|site est (actuellement )?en (cours de )?maintenance
        |sitio (web )?(esta|se encuentra) en mantenimiento|site esta em manutencao|sito e ~in manutenzione
        |на саите (ведутся|проводятся) технические работы|саит временно недоступен|(网站|系统)正在维护
    """,
}  # fmt: skip

PAYWALL = """
    (log ?in|sign ?in|subscribe|register) (or (\\w+ ){1,4})?(now |today )?to ((continue|keep) reading|(read|unlock) (this|the (full|rest)))
    |to (continue reading|read the (full|rest of the) (story|article)) (please )?(subscribe|join|log ?in|sign ?in|register)
    |(article|content|page|story|post|document) is (only )?(available |reserved )?(only |exclusively )?(for|to) (\\w+ )?(subscribers|members|registered users)
    |you have reached your ~(article limit|limit of free)|article est reserve aux abonnes
    |(artikel|inhalt) ist (nur |exklusiv )fur abonnenten|(contenido|articulo) (es )?exclusivo para suscriptores
"""
SENTENCES["login_wall"] += "|" + PAYWALL

# What a cookie banner says. Ordinary pages carry one, so alone it proves nothing.
COOKIE_NOTICE = """
    (we|this (web)?site|our partners) ~uses? ~cookies|store and or access information on a device
    |(verwenden|nutzen|verwendet|nutzt) ~cookies|utilis(ons|e|ent) des cookies
    |(utilizamos|usamos|utiliza|utilizziamo|utilizza) ~cookies?|(gebruiken|gebruikt) ~cookies
    |gebruik van cookies|используе[мт] ~cookie
"""
PASSWORD = """
    password|passwort|kennwort|mot de passe|contrasena|senha|wachtwoord|hasło|пароль|密码
"""
ACCEPT_BUTTON = """
    accept|agree|allow|akzeptieren|zustimmen|einverstanden|acept|aceit|accett|akkoord|принять
"""
# Before a wall's sentence, these show that a writer is describing it.
HEDGES = """
    \\b(if|when|whenever|unless|whether|why|may|might|says?|said|saying|means?|message|asked|asks
    |told|tells|wenn|falls|si|lorsque|cuando|se|quando|если)\\b
"""
# What a shell says until its scripts have run.
WAITING = """
    (enable|turn on|activate|requires?|needs?|without|allow) javascript
    |javascript (is |must be |needs to be |seems to be )?(required|disabled|enabled|not (available|enabled|supported))
    |javascript ~(aktivieren|aktiviert|deaktiviert)|(active[rz]?|habilit[ae]r?|activa|ative|abilita) (le |o )?javascript
    |включите javascript|[启啟]用 ?javascript|javascript ?を有効
    |^((page is |app is |content is )?loading( \\w+){0,2}( please wait)?|please wait|redirecting( \\w+){0,3}
    |wird geladen|ladt|laden|chargement( en cours)?|cargando|carregando|caricamento|загрузка|加载中|読み込み中)$
"""
# Whole answers, without the filler, of health checks, proxies and servers that are starting.
STAND_INS = """
    (200 |status )?(ok|okay)|success(ful)?|done|ready|alive|healthy|pong|true|false|null|none|nil
    |undefined|nan|object object|array|empty|n a|[01]|200|[45]\\d\\d|it works|hello( world)?|test
    |no (data|content|response)|fail(ed|ure)?|unknown|(invalid|bad) request|timeout|(request )?timed out
    |((service|server|backend|database) )?(currently |temporarily )?(unavailable|not available|(too )?busy|overloaded)
    |(try again|retry|check back|come back)( later| soon| shortly| in a (few )?\\w+)?|wait|one moment
    |starting( up)?|initiali[sz]ing|warming up|processing|no healthy upstream|no available server
    |upstream (connect|request timeout).*|reset reason|connection (failure|termination|refused|reset)
    |default backend 404|backend fetch failed|no input file specified
"""

_DROPPED = re.compile(r"['’ʼ\u0300-\u036f\u0653-\u0655]")
_NOT_WORD = re.compile(r"[\W_]+")
# Marks that are parts of words in Indic scripts and Thai, which \W would take for punctuation.
_VOWEL_SIGNS = re.compile(r"[\u0900-\u0903\u093a-\u094f\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]")


def fold(text: str) -> str:
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", text.lower()))
    return _NOT_WORD.sub(" ", unicodedata.normalize("NFC", _VOWEL_SIGNS.sub("", bare))).strip()


def without_filler(folded: str) -> str:
    return " ".join(FILLER.sub("", folded).split())


def quoted(words: str) -> str:
    """A site's words, fit for a message."""
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())[:120]


@cache
def regex(source: str) -> re.Pattern[str]:
    return re.compile(pattern(source))


def pattern(source: str) -> str:
    """One of the patterns above as a regular expression."""
    joined = re.sub(r"\s*\n\s*", "", _VOWEL_SIGNS.sub("", source))
    # A search is more than twice as fast when its groups do not capture.
    return re.sub(r"\((?!\?)", "(?:", joined).replace("~", r"(?:\w+ ){0,5}")

"""What walls and error pages say, in the languages that we have seen them in.

A TITLE must be a whole heading, or a whole part of the window's title. A PHRASE is said to the
visitor. These are compiled only for short pages.
"""

BOT_TITLE = (  # Just a moment...
    r"just a moment|one moment,? please|attention required|access denied"
    r"|access to this page has been denied|are you (?:a )?(?:human|robot)|robot or human"
    r"|(?:security|bot|robot|browser|human) (?:check(?:point)?|verification)"
    r"|verify(?:ing)? (?:that )?you(?: are (?:a )?human)?|pardon our interruption"
    r"|checking your browser|ddos-guard|captcha|client challenge|making sure you.re not a bot"
    r"|request (?:blocked|rejected)|you have been blocked|vercel security checkpoint"
    r"|잠시만 기다리십시오|보안 확인|请稍候|安全验证|しばらくお待ちください"
)
# At the start of a sentence, since an article about such pages quotes them.
BOT_PHRASE = (
    r"(?im)(?:^[#*> ]*|[.!?] )(?:please )?"
    r"(?:(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) (?:a )?"
    r"(?:human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|enable javascript and cookies to continue"
    r"|press (?:&|and) hold|complete the (?:security check|captcha)"
    r"|(?:our systems have|we.ve|we have) detected unusual (?:traffic|activity)"
    r"|(?:sorry, )?you(?: have|.ve) been blocked|enable js and disable any ad ?blocker"
    r"|performing security verification|(?:enter|type) the characters you see"
    r"|request unsuccessful\. incapsula|making sure you.re not a bot"
    r"|you don.t have permission to access|the requested url was rejected|as you were browsing)"
    r"|사람인지 확인|로봇이 아닙니다|자동입력 방지|비정상적인 접근|验证您是真人|请完成安全验证"
    r"|人間であることを確認"
)
BOT_MACHINERY = (  # names in the HTML of the usual walls
    "_cf_chl_opt challenge-form captcha-delivery.com px-captcha _Incapsula_Resource awswaf.com "
    "anubis_challenge"
).split()
CAPTCHAS = "challenge-platform cf-turnstile g-recaptcha g-captcha h-captcha validateCaptcha".split()

_STATUS = (  # HTTP Error 404
    r"(?:(?:http |status )?(?:error|fehler|erreur|errore?|ошибка|błąd)? ?(?:40[034]|410|50[0234]))"
)
_ERROR_WORDS = (  # The page you are looking for could not be found
    r"(?:(?:the|this|that|requested|we) ){0,2}"
    r"(?:page|file|article|document|content|post|product|resource|url|site)? ?"
    r"(?:you.{0,30}(?:looking for|requested) )?"
    r"(?:(?:was |is )?not found|(?:could ?n[o'’]t|can ?n?[o'’]t) (?:be found|find .{0,30})"
    r"|does ?n[o'’]t exist|(?:is )?(?:no longer|not|isn.t) available|no longer exists)"
    r"|nothing (?:was )?(?:found|here)|(?:internal )?server error|bad gateway|forbidden"
    r"|service (?:temporarily )?unavailable|gateway time-?out|something went wrong"
    r"|an error (?:has )?occurred|(?:down for|under) maintenance|account (?:has been )?suspended"
    r"|error establishing a database connection"
    r"|(?:seite )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada"
    r"|página não encontrada|pagina (?:non trovata|niet gevonden)|nie znaleziono strony"
    r"|strona nie (?:istnieje|została znaleziona)|sayfa bulunamadı|stránka nenalezena"
    r"|страница не (?:найдена|существует)|сторінку не знайдено|η σελίδα δεν? βρέθηκε"
    r"|(?:요청하신 )?페이지를 찾을 수 없습니다|존재하지 않는 (?:페이지|게시물|게시글)입니다"
    r"|삭제된 (?:게시물|게시글|기사)입니다|(?:お探しの)?ページ[がは]見つかりません(?:でした)?"
    r"|页面(?:不存在|未找到)|找不到(?:页面|网页|網頁)|الصفحة غير موجودة|halaman tidak ditemukan"
    r"|không tìm thấy trang"
)
ERROR_TITLE = (  # Oops! 404 - Page not found
    rf"(?:(?:oops|sorry|whoops|uh.oh|error|죄송합니다|抱歉)\W+)?"
    rf"(?=\w)(?:{_STATUS}(?: error)?(?:\W+|$))?(?:(?:{_ERROR_WORDS})(?:\W+{_STATUS})?)?"
)
ERROR_PHRASE = (  # It may have been moved.
    r"(?i)(?:page|content|article|url) (?:that )?you(?: are|.re| were| have)? "
    r"(?:looking for|requested|tried|trying)|(?:we|sorry,?) .{0,12}(?:can.?n?.t|could ?n.t) find"
    r"|requested (?:url|page|resource)\b.{0,80}(?:not|n.t) (?:be )?found|back to (?:the )?home"
    r"|(?:may|might) have been (?:re)?moved|try again later|be back (?:soon|shortly)"
    r"|찾을 수 없습니다|삭제되었|주소가 (?:잘못|변경)|お探しのページ|您(?:要)?访问的页面"
    r"|запрашиваем\w+ (?:вами )?страниц|(?:gesuchte|angeforderte) seite|page que vous"
    r"|página que (?:busca|est|você)|pagina che"
)

LOGIN_TITLE = (  # Sign in to Acme
    r"(?:please |member |user |account )?(?:log|sign)[ -]?(?:in|on)(?: required| page)?"
    r"(?: (?:to|with|or|/) .{1,40})?|authentication required|welcome back|anmeld(?:en|ung)"
    r"|einloggen|connexion|se connecter|iniciar sesi[oó]n|entrar|accedi|inloggen|zaloguj się"
    r"|logowanie|giriş yap|вход(?: в .{1,30})?|войти|авторизация|σύνδεση|(?:회원 ?)?로그인"
    r"|ログイン|(?:用户)?登录|登入|تسجيل الدخول"
)
LOGIN_PHRASE = (  # You must be logged in to see this.
    r"(?i)(?:must|need to|have to|please) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?in"
    r"|(?:log|sign)[ -]?in to (?:continue|view|see|access|read)"
    r"|로그인이 필요|로그인 후 이용|ログインが必要|ログインしてください|请先?登录"
    r"|необходимо (?:войти|авториз)|melden sie sich an|veuillez vous connecter"
)
PASSWORD = r"(?i)passwor[dt]|mot de passe|contraseña|senha|hasło|пароль|비밀번호|パスワード|密码"
LOGIN_PATH = r"(?i)[/.](?:log[-_]?[io]n|sign[-_]?in|sso|authwall|servicelogin)\b"

CONSENT_TITLE = (  # Before you continue to Acme
    r"before you (?:continue|go).{0,40}|we (?:value|respect|care about) your privacy"
    r"|your privacy(?: choices| matters)?|(?:cookie|privacy) (?:consent|gate|wall)"
    r"|bevor sie .{0,50}|avant d.accéder .{0,40}|antes de (?:ir|continuar).{0,40}"
    r"|.{0,30}이동하기 전에|прежде чем перейти.{0,30}"
)
CONSENT_TOPIC = (
    r"(?i)cookie|consent|privacy|personali[sz]|partner|tracking|einwillig|zustimm|datenschutz"
    r"|werbung|confidentialit|privacidad|쿠키|개인정보|クッキー|куки|согласи"
)
CONSENT_BUTTON = (
    r"(?i)\b(?:accept|reject|agree|allow all|akzeptieren|zustimmen|einverstanden|ablehnen"
    r"|accepter|j.accepte|aceptar|accetta|aceitar|akkoord|accepteren|akceptuj|принять|согласен)"
    r"|동의|수락|同意|接受"
)
CONSENT_PATH = r"(?i)[/.](?:consent|cookiewall|privacy-?gate|zustimmung|guce)\b"

_LOADING = "loading|please wait|로딩|불러오는|加载|読み込み"
# Such as `Loading prices…`, as a whole line, a cell, or the value after a colon.
PLACEHOLDER = (
    rf"(?im)(?:^|[:|] )[-*#_ ]{{0,9}}(?:{_LOADING})[\w ]{{0,24}}(?:\.{{3}}|…)[*_ ]*(?:\||$)"
)
WAITING_NOTICE = (  # You need to enable JavaScript to run this app.
    r"(?i)(?:enable|turn on|requires?|needs?|without|activate|support) javascript"
    r"|javascript (?:is |must be |to be )?(?:dis|en|req|not|need)"
    rf"|^\W*(?:{_LOADING})"
    r"|(?:자바스크립트|javascript)\S{0,2} ?(?:활성|사용|有効)|启用 ?javascript"
)

# In lower case. They are looked for as they are, which costs less than a pattern.
PAYWALL_PHRASES = (
    *(
        f"{action} to {aim}"
        for action in ("subscribe", "subscribe now", "sign in", "log in", "register", "upgrade")
        for aim in ("continue reading", "keep reading", "read the full", "read the rest", "unlock")
    ),
    *"""is for subscribers|is for paid subscribers|is for paying subscribers|for subscribers only
    |only available to subscribers|is reserved for subscribers|member-only story
    |to continue reading, |to keep reading, |keep reading with a|free article limit
    |reached your limit of free|become a member to read|nur für abonnenten|weiterlesen mit
    |réservé aux abonnés|réservée aux abonnés|de cet article à lire|para seguir leyendo
    |exclusivo para suscriptores|exclusivo para assinantes|riservato agli abbonati
    |alleen voor abonnees|tylko dla prenumeratorów|только подписчикам|только по подписке
    |유료 회원 전용|유료회원 전용|구독자 전용|전문을 보시려면|有料会員限定|会員限定です|有料記事です
    |订阅后继续阅读|付费后可""".replace("\n    ", "").split("|"),
)

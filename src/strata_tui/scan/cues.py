"""The words, in English and French, that speak for or against a value being a secret."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PASSWORDS = _words("password passwords passwd passphrase passcode pw pwd mdp psk passe")
# French puts a noun before its modifiers, so these head their phrase whatever follows.
FRENCH_CREDENTIALS = _words("clé clés clef cle jeton jetons passe mdp identifiants graine")
KEYS = _words("key keys clé clés clef cle")
CREDENTIALS = (
    PASSWORDS
    | FRENCH_CREDENTIALS
    | KEYS
    | _words(
        "token tokens secret secrets credential credentials creds cred seed licence license dsn"
        " pat bearer totp otp 2fa mfa pepper salt hmac cookie community keyring appid sas"
        " authorization rand keypair keystore"
    )
)
# Endings of names written as one word, such as "apikey" and "authtoken".
CREDENTIAL_ENDINGS = ("key", "token", "secret", "password", "passwd", "pwd", "sessid")
NOT_CREDENTIALS = _words("monkey hotkey turkey pubkey sitekey hostkey signingkey domainkey oldpwd")
# These make a credential of "code", "phrase", "string" or "value".
GRANTS = _words(
    "access auth authorization activation recovery backup invite invitation unlock"
    " registration enrollment enrolment pairing setup join secret verification connection"
    " reset license licence"
)
GRANTED = _words("code codes phrase string")
SIGNING_IN = _words(
    "login logon signin auth authenticate authenticates authenticated authenticating"
    " authorize authorise authorized unlock unlocks unlocked unseal decrypt decrypts decrypted"
    " encrypt encrypted activate activated sign signs signed log logs logged logging connect"
    " connects connected connecter connecte connexion authentifier authentifie"
    " authentification déverrouiller déchiffrer chiffré signé activer authenticator enroll"
    " register"
)
ALSO_ORDINARY = _words(
    "log logs logged logging connect connects connected register sign signs signed"
)
HINTS = SIGNING_IN | _words(
    "authentication oauth api sdk access accès private privée admin root rotate rotated"
    " revoke revoked leaked regenerated webhook bot recovery récupération vault sensitive"
    " confidential smtp sftp ftp vpn wifi basic configure init security encryption signing"
    " snmpwalk snmpget serial paste pasted openssl"
)
ACCOUNTS = SIGNING_IN | _words(
    "admin administrator root user username utilisateur account compte wifi wi ssid wpa ssh"
    " sftp ftp smtp imap vpn rdp vnc ldap sudo sqlplus smbclient basic box router routeur nas"
    " identifiant identifiants credential credentials creds connection accounts users logins"
)

# What a value is when it only names, checks or locates something.
LABELS = _words(
    "id ids uid uuid guid ulid cuid ksuid nanoid numéro oid sid identifier identifiant sha"
    " commit commits rev revision révision hash hashes hashed digest checksum checksums shasum"
    " md5 md5sum sum crc blake integrity etag fingerprint thumbprint empreinte condensat somme"
    " public publique pub pubkey publishable sitekey hostkey signingkey nonce cursor curseur"
    " certificate certificat cert recipient address adresse cid txid h1 traceparent boundary"
    " ref dkim arn slug signature verification challenge iv kid anon"
)
# Things that have an ID, which is then written straight after them.
THINGS = _words(
    "auth0 operation delivery template service client pool session sess extension request"
    " requête trace span message event run job build task tâche order commande customer user"
    " account compte project projet tenant subscription workspace org organization team zone"
    " container conteneur image layer pod volume snapshot deployment déploiement release"
    " version tag branch branche tree blob object file fichier folder dossier document doc"
    " page sheet spreadsheet video playlist channel thread conversation record row item entry"
    " invoice payment transaction tx block contract wallet ticket issue incident device"
    " instance node peer cluster bucket database table upload artifact asset chunk bundle"
    " model dataset experiment correlation reference référence head base parent state name nom"
    " batch worker agent checkpoint migration lease group role policy app application gist"
    " track album form board mint program shipment contact refund charge product lead booking"
    " report comment post review alert"
)
# What issuers put before an ID, as in "req_…".
ID_PREFIXES = _words(
    "toolu srvtoolu mcptoolu msg msgbatch req resp chatcmpl cmpl call fc rs run step thread"
    " asst file vs batch ftjob org proj user usr cus sub si price plan pi pm ch in inv evt acct"
    " txn tr po re seti cs src card ba il we dpl prj team ws wrkspc session sess conv trace span"
    " job task order ord id uid doc obj rec item event build cache commit sha md img image snap"
    " vol pk pub public publishable phc nonce cursor container pod tmp temp tx release rev"
    " checkpoint pvc"
)
# These make a key or a token a piece of bookkeeping.
HARMLESS_KINDS = _words(
    "public publishable pub foreign cache sort partition idempotency object row host site ssh"
    " gpg pgp page next continuation pagination sync cancel cancellation s3 dedup dedupe"
    " deduplication lookup map shard lock storage redis translation design random rng fuzz"
    " hypothesis test anon verify verifying primaire étrangère publique publiques ed25519"
    " restore recv resume delta change fencing item issue project"
)
# A sentence with one of these is about a change, and its 40 hexadecimal digits name a commit;
# or it is about signatures, and they name a public key.
CHANGES = _words(
    "fix fixes fixed bug bugs merge merged revert reverted landed broke broken regression"
    " patch pr refactor refactored cherry rebase rebased bisect git add adds remove removes"
    " removed implement implemented support feat chore introduced correctif corrigé corrige"
    " fusionné commit commits committed handle checkout rsa dsa gpg pgp verify apt"
)

# After a credential, these make the phrase about something else: "the password manager".
ABOUT = _words(
    "manager policy field form reset page prompt refresh rotation usage limit cache bucket"
    " expiry name test tests bug error errors check handling parser service store list type"
    " format length request count scope scopes exchange validation lookup email flow scanner"
    " sync"
)
RECORDS = LABELS | _words("trace span request requête event job run log")

COPULAS = _words(
    "is be was are were now becomes reads contains holds equals vaut contient est était sont"
    " devient voici below follows"
)
MEANS = _words("with using use uses via avec utilise utiliser")
RELATIVES = _words("that which que qu qui")
PLACES = _words(
    "in at by since from on of into onto after before until through between about against"
    " under as see than dans depuis par sur sous voir entre après avant"
)
# After one of these, the noun before it is what the phrase is about.
AFTER_A_HEAD = (
    COPULAS
    | MEANS
    | RELATIVES
    | PLACES
    | _words(
        "to for pour de du des d we i you they he she it the a an as and or but so has had value"
        " data string prod production staging dev live sandbox set add put create here again today"
        " yesterday sent given got gave shown still should must will hex base header"
    )
)

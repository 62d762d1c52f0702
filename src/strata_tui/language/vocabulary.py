"""Word lists, in lower case and without accents. English first, then French."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# French words that mean something in English (car, son, ton, ai, ci, comment) are left out.
STOP_WORDS = word_set("""
    a about above after again against all almost already also always am an and another any anyone
    anything anymore anyway are around as at away back be because been before being below between
    both but by can could did do does doing done down during each either else even ever every
    everything everywhere few for from had has have having he her here him his how however i if
    in inside instead into is it its itself just least less let like many may maybe me might more
    most much must my myself neither never no nobody none nor not nothing now of off often on once
    one ones only onto or other others our out over own per please pls prior quite rather really
    same shall she should since so some someone something still such than that the their them then
    there these they this those though through to too under unless until up upon us very via was we
    were what whatever when whenever where whether which while who whose why will with within
    without would yes yet you your

    afin ainsi alors apres au aucun aucune aupres aussi autre autres aux avait avant avec avez avoir
    avons beaucoup bien ca ce ceci cela celle celui ces cet cette ceux chaque chez comme contre dans
    de deja depuis des dois doit doivent donc dont du elle elles en encore entre es est et etaient
    etait ete etre fait faut il ils jamais je la le les leur leurs lors lorsque lui ma mais meme mes
    moi moins mon ne ni non nos notre nous ont ou oui par parce pas pendant peu peut peux plus
    plutot pour pourquoi pouvez puis quand que quel quelle qui quoi rien sa sans se sera ses si soit
    sommes sont sous stp suis sur svp ta te tes toi toujours tous tout toute toutes tres trop tu un
    une vers vos votre vous y
""")

# How a note reports a point (who said it, that it went wrong), as opposed to the point itself.
FRAMING_WORDS = word_set("""
    user claude assistant prefer preference want wish ask say said tell told remind reminder correct
    correction decide decision agree note remember forget forgot forgotten mistake insist complain
    complaint hate dislike love reject unwanted forbidden ban avoid stop need require use try keep
    kept make made sure get got go goes went gone put take took taken give gave thing stuff way time
    today yesterday tomorrow morning first last next new old good bad better wrong right fine okay
    ok think thought know see saw look seem mean happen cause turn learn learned lesson
    actually two three several lot bit found find notice mention discuss work miss broke broken
    break fail failure fix issue problem remove drop add change update replace switch move run ran
    start finish investigate check met done thanks

    utilisateur utilisatrice prefere preferer veut veux voulait demande demander dit rappel rappele
    corrige corriger decide decider oubli oublie oublier deteste refuse rejete interdit evite eviter
    arrete besoin utilise utiliser utilisez faire fais mettre mets mis chose fois aujourd hui hier
    demain nouveau nouvelle bon mauvais echec echoue casse probleme retire retirer supprime ajoute
    ajouter lance lancer deux trois merci
""")

# So common in software work that sharing one is half the evidence that sharing another word is.
EVERYDAY_WORDS = word_set("""
    code file test project repo error bug function method line page app service team client customer
    data name type value command build write wrote written create set call show read feature version
    result step case part implement support allow return live folder directory request message
    long short small big large full real local current default day week month review
    branch commit git github main master log pr merge comment process agent cli
    pass exist actual longer src prompt

    fichier projet erreur fonction ligne equipe donnees nom ecrire ecris jour semaine
""")

# Spellings of one thing. Keys are replaced by their value before stemming.
VARIANTS = {
    "db": "database",
    "dbs": "database",
    "doc": "docs",
    "documentation": "docs",
    "repository": "repo",
    "repositories": "repo",
    "configuration": "config",
    "authentication": "auth",
    "environment": "env",
    "environments": "env",
    "deployment": "deploy",
    "deployments": "deploy",
    "prod": "production",
    "postgresql": "postgres",
    "k8s": "kubernetes",
    "deps": "dependency",
    "dir": "directory",
    "emojis": "emoji",
    "apis": "api",
    "colour": "color",
    "colours": "color",
    "behaviour": "behavior",
    "reply": "answer",
    "replies": "answer",
    "replied": "answer",
    "ran": "run",
    "wrote": "write",
    "written": "write",
    "built": "build",
    "sent": "send",
    "pousser": "push",
    "pousse": "push",
}

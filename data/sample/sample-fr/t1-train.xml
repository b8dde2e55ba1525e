<?xml version="1.0" encoding="UTF-8"?>
<!-- Sample data: model-written, model-labelled, annotators simulated. Not the DEFT corpus, and not facts or medical advice. -->
<doc>
  <paire id="1" vote="3" moy="2.6" scores="2,3,2,3,3">
    <source>En cas d’oubli, ne doublez pas la dose suivante et reprenez le schéma habituel.</source>
    <cible>En cas d’oubli, prenez la dose dès que possible, sans la doubler.</cible>
  </paire>
  <paire id="2" vote="5" moy="4.8" scores="5,5,5,4,5">
    <source>La posologie usuelle est de deux comprimés par jour, par voie orale.</source>
    <cible>La dose habituelle est de deux comprimés à avaler par jour.</cible>
  </paire>
  <paire id="3" vote="4" moy="3.6" scores="4,4,3,4,3">
    <source>Les comprimés sont à avaler entiers avec un grand verre d'eau, au cours du repas.</source>
    <cible>Avalez les comprimés entiers avec de l'eau pendant le repas.</cible>
  </paire>
  <paire id="4" vote="0" moy="0.2" scores="0,0,0,1,0">
    <source>Les corticoïdes inhalés constituent le traitement de fond de première intention.</source>
    <cible>Le piano est un instrument qui a 88 touches.</cible>
  </paire>
  <paire id="5" vote="4" moy="3.7" scores="4,3.5,3,4,4">
    <source>Ce médicament peut induire une somnolence, notamment en début de traitement.</source>
    <cible>Ce médicament peut donner envie de dormir.</cible>
  </paire>
  <paire id="6" vote="2" moy="2.1" scores="2,3.5,1,2,2">
    <source>Le jus de pamplemousse augmente la concentration plasmatique de cette substance.</source>
    <cible>Prenez ce médicament avec de l’eau plutôt qu’avec du jus de fruits.</cible>
  </paire>
  <paire id="7" vote="2" moy="2" scores="2,3,1,2,2">
    <source>Les pyramides de Gizeh servaient de sépultures aux souverains de l’Ancien Empire.</source>
    <cible>Des milliers d’ouvriers ont construit les pyramides pour les rois d’Égypte.</cible>
  </paire>
  <paire id="8" vote="1" moy="0.8" scores="1,1,0,1,1">
    <source>La demi-vie d'élimination du principe actif est d'environ huit heures.</source>
    <cible>Ce médicament est vendu seulement sur ordonnance.</cible>
  </paire>
  <paire id="9" vote="0" moy="0.3" scores="1,0.5,0,0,0">
    <source>Les suppositoires doivent être stockés à une température inférieure à 25 degrés.</source>
    <cible>Les Vikings traversaient la mer sur de longs bateaux.</cible>
  </paire>
  <paire id="10" vote="2" moy="1.9" scores="2,1.5,2,3,1">
    <source>Le recul des glaciers alpins s'est accéléré depuis les années 1980.</source>
    <cible>En été, l'eau des glaciers qui fondent remplit les rivières des Alpes.</cible>
  </paire>
  <paire id="11" vote="1" moy="1.2" scores="2,2,0,1,1">
    <source>Les éoliennes convertissent l'énergie cinétique du vent en électricité.</source>
    <cible>Brûler du charbon pour avoir de l'énergie pollue beaucoup l'air.</cible>
  </paire>
  <paire id="12" vote="0" moy="0.4" scores="0,1,0,0,1">
    <source>Le foie synthétise la bile et métabolise la plupart des médicaments.</source>
    <cible>L'estomac mélange les aliments avant de les envoyer dans l'intestin.</cible>
  </paire>
  <paire id="13" vote="0" moy="0.3" scores="1,0.5,0,0,0">
    <source>L'insuffisance rénale sévère nécessite une adaptation de la posologie.</source>
    <cible>Les kangourous vivent en Australie et se déplacent en sautant.</cible>
  </paire>
  <paire id="14" vote="0" moy="0.2" scores="0,0,0,0,1">
    <source>Le reflux gastro-œsophagien est favorisé par la position allongée.</source>
    <cible>Le métro de Paris a ouvert en 1900.</cible>
  </paire>
  <paire id="15" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>L’insuline est une hormone sécrétée par le pancréas qui abaisse la glycémie.</source>
    <cible>L’insuline est une hormone fabriquée par le pancréas qui fait baisser le sucre dans le sang.</cible>
  </paire>
  <paire id="16" vote="0" moy="0.5" scores="1,0.5,0,0,1">
    <source>L’électrocardiogramme enregistre l’activité électrique du myocarde au repos.</source>
    <cible>Le camembert est un fromage qui vient de Normandie.</cible>
  </paire>
  <paire id="17" vote="2.5" moy="2.5" scores="4,2.5,1,2,3">
    <source>Mars doit sa teinte aux oxydes de fer et possède deux petits satellites naturels.</source>
    <cible>Mars est rouge parce que son sol contient de la rouille.</cible>
  </paire>
  <paire id="18" vote="1" moy="1.2" scores="2,1,0,1,2">
    <source>L’émail dentaire est le tissu le plus minéralisé du corps humain.</source>
    <cible>Les enfants perdent leurs premières dents vers six ans.</cible>
  </paire>
  <paire id="19" vote="2" moy="2" scores="2,3,0,3,2">
    <source>La baleine bleue se nourrit de krill qu'elle filtre à l'aide de ses fanons.</source>
    <cible>La baleine bleue est un animal énorme qui a besoin de beaucoup de nourriture.</cible>
  </paire>
  <paire id="20" vote="3" moy="2.8" scores="3,2,3,2,4">
    <source>Des vertiges pouvant survenir, la prudence s'impose chez les conducteurs et les utilisateurs de machines.</source>
    <cible>Ne conduisez pas si vous avez des vertiges ou la vue trouble.</cible>
  </paire>
  <paire id="21" vote="3" moy="2.8" scores="4,3,2,3,2">
    <source>La grippe se manifeste par une fièvre brutale, des myalgies et une toux sèche.</source>
    <cible>La grippe donne de la fièvre et fatigue pendant plusieurs jours.</cible>
  </paire>
  <paire id="22" vote="0" moy="0" scores="0,0,0,0,0">
    <source>Le granite est une roche magmatique à texture grenue.</source>
    <cible>Ne laissez pas ce sirop à la portée des enfants.</cible>
  </paire>
  <paire id="23" vote="4" moy="3.7" scores="4,4.5,3,3,4">
    <source>Le vaccin est injecté par voie intramusculaire en deux doses espacées d'un mois.</source>
    <cible>Le vaccin se fait en deux piqûres à un mois d'écart.</cible>
  </paire>
  <paire id="24" vote="2" moy="1.4" scores="1,2,0,2,2">
    <source>Le Japon forme un archipel situé à la jonction de plusieurs plaques tectoniques.</source>
    <cible>Au Japon, on mange du riz à presque tous les repas.</cible>
  </paire>
  <paire id="25" vote="4" moy="3.8" scores="5,4,3,3,4">
    <source>L'Etna, situé dans l'est de la Sicile, compte parmi les volcans les plus actifs du monde.</source>
    <cible>L'Etna est un volcan très actif de Sicile.</cible>
  </paire>
  <paire id="26" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>L'hypertension artérielle accroît le risque d'accident vasculaire cérébral.</source>
    <cible>Une tension trop élevée augmente le risque d'attaque cérébrale.</cible>
  </paire>
  <paire id="27" vote="1" moy="1.1" scores="2,1.5,0,1,1">
    <source>Le Rhône prend sa source en Suisse et traverse le lac Léman.</source>
    <cible>Des péniches transportent du sable sur la Seine.</cible>
  </paire>
  <paire id="28" vote="3" moy="2.9" scores="3,3.5,2,3,3">
    <source>Les abeilles assurent la pollinisation de nombreuses cultures en collectant nectar et pollen.</source>
    <cible>Les abeilles récoltent le nectar des fleurs pour faire du miel.</cible>
  </paire>
  <paire id="29" vote="3" moy="3.5" scores="3,4.5,3,4,3">
    <source>Une carence martiale prolongée peut entraîner une anémie et une asthénie marquée.</source>
    <cible>Le manque de fer peut provoquer une anémie et de la fatigue.</cible>
  </paire>
  <paire id="30" vote="3" moy="2.9" scores="3,2.5,3,3,3">
    <source>Les séismes naissent de la rupture brutale des roches le long d’une faille sous contrainte.</source>
    <cible>Quand des roches cassent sous terre, le sol tremble et des maisons peuvent tomber.</cible>
  </paire>
  <paire id="31" vote="4" moy="2.8" scores="4,3,1,2,4">
    <source>Les reins filtrent le plasma, éliminent l’urée et participent à la régulation de la pression artérielle.</source>
    <cible>Les reins nettoient le sang et fabriquent l’urine.</cible>
  </paire>
  <paire id="32" vote="5" moy="4.6" scores="5,5,4,5,4">
    <source>L'eau pure entre en ébullition à 100 degrés au niveau de la mer.</source>
    <cible>Au niveau de la mer, l'eau pure bout à 100 degrés.</cible>
  </paire>
  <paire id="33" vote="4" moy="4.3" scores="5,3.5,4,4,5">
    <source>Des céphalées surviennent fréquemment au cours de la première semaine de traitement.</source>
    <cible>Les maux de tête sont fréquents pendant la première semaine de traitement.</cible>
  </paire>
  <paire id="34" vote="3" moy="3" scores="3,3,2,3,4">
    <source>L'acupuncture a réduit la fréquence des migraines, mais le niveau de preuve demeure faible.</source>
    <cible>L'acupuncture aide à avoir moins de migraines.</cible>
  </paire>
  <paire id="35" vote="1" moy="0.8" scores="1,0,0,2,1">
    <source>Vénus possède une atmosphère dense, riche en dioxyde de carbone.</source>
    <cible>Neptune est la planète la plus éloignée du Soleil.</cible>
  </paire>
  <paire id="36" vote="1" moy="1.9" scores="2,2.5,1,1,3">
    <source>Les études incluses comportaient de faibles effectifs et un risque de biais élevé.</source>
    <cible>Il faudra d'autres études pour savoir si ce traitement marche.</cible>
  </paire>
  <paire id="37" vote="3" moy="2.9" scores="3,3.5,2,3,3">
    <source>Ce traitement est déconseillé pendant la grossesse et impose une surveillance hépatique mensuelle.</source>
    <cible>Évitez ce traitement si vous êtes enceinte ou si vous allaitez.</cible>
  </paire>
  <paire id="38" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>Ce sirop ne doit pas être administré aux enfants de moins de 6 ans.</source>
    <cible>Ne donnez pas ce sirop aux enfants de moins de 6 ans.</cible>
  </paire>
  <paire id="39" vote="1" moy="0.6" scores="1,1,0,0,1">
    <source>La biopsie a mis en évidence une prolifération cellulaire bénigne.</source>
    <cible>Une équipe de football compte onze joueurs sur le terrain.</cible>
  </paire>
  <paire id="40" vote="1" moy="1.4" scores="2,1,1,1,2">
    <source>Le son du violon provient de cordes frottées dont la caisse amplifie les vibrations.</source>
    <cible>Le violon a quatre cordes et se tient sous le menton.</cible>
  </paire>
  <paire id="41" vote="0" moy="0.4" scores="1,0,1,0,0">
    <source>Les peintres impressionnistes privilégiaient le plein air et la touche fragmentée.</source>
    <cible>Ce musée expose des statues et des tableaux très anciens.</cible>
  </paire>
  <paire id="42" vote="4" moy="3.4" scores="4,3,2,4,4">
    <source>Fondée par des colons grecs, Marseille devint un comptoir majeur du commerce méditerranéen.</source>
    <cible>Marseille est une très vieille ville créée par des Grecs.</cible>
  </paire>
  <paire id="43" vote="0" moy="0" scores="0,0,0,0,0">
    <source>Le critère de jugement principal était la survie à cinq ans.</source>
    <cible>Le cactus garde de l'eau dans sa tige épaisse.</cible>
  </paire>
  <paire id="44" vote="1" moy="1.4" scores="2,1,1,1,2">
    <source>Le mont Blanc, point culminant des Alpes, fut gravi pour la première fois en 1786.</source>
    <cible>Chaque été, des milliers de personnes essaient de monter au sommet du mont Blanc.</cible>
  </paire>
  <paire id="45" vote="3" moy="2.8" scores="4,3,2,2,3">
    <source>Le tabagisme est le principal facteur de risque des cancers bronchiques et vésicaux.</source>
    <cible>Fumer provoque des cancers du poumon et abîme le cœur.</cible>
  </paire>
  <paire id="46" vote="4" moy="3.7" scores="4,4.5,2,4,4">
    <source>Les marées résultent de l’attraction gravitationnelle exercée par la Lune et, secondairement, par le Soleil.</source>
    <cible>Les marées sont dues à l’attraction de la Lune et du Soleil.</cible>
  </paire>
  <paire id="47" vote="2" moy="2.1" scores="2,1.5,1,2,4">
    <source>Les anneaux de Saturne sont constitués essentiellement de particules de glace.</source>
    <cible>On peut voir les anneaux de Saturne avec un petit télescope.</cible>
  </paire>
  <paire id="48" vote="0" moy="0.4" scores="1,0,0,0,1">
    <source>Le microprocesseur exécute les instructions stockées dans la mémoire vive.</source>
    <cible>Buvez beaucoup d’eau quand il fait très chaud.</cible>
  </paire>
  <paire id="49" vote="5" moy="5" scores="5,5,5,5,5">
    <source>L'édification de la cathédrale s'est échelonnée sur près de deux siècles.</source>
    <cible>Il a fallu presque deux cents ans pour construire la cathédrale.</cible>
  </paire>
  <paire id="50" vote="3.5" moy="3.5" scores="5,3.5,2,3,4">
    <source>L’imprimerie à caractères mobiles s’est diffusée rapidement en Europe à la fin du XVe siècle.</source>
    <cible>L’imprimerie s’est vite répandue en Europe au XVe siècle.</cible>
  </paire>
  <paire id="51" vote="5" moy="4.6" scores="5,5,3,5,5">
    <source>Le Sahara constitue le plus vaste désert chaud de la planète.</source>
    <cible>Le Sahara est le plus grand désert chaud du monde.</cible>
  </paire>
  <paire id="52" vote="1" moy="1.4" scores="2,1,1,2,1">
    <source>Le glaucome résulte souvent d’une élévation de la pression intraoculaire.</source>
    <cible>Les myopes portent des lunettes pour voir de loin.</cible>
  </paire>
  <paire id="53" vote="0" moy="0" scores="0,0,0,0,0">
    <source>L’association à d’autres sédatifs majore le risque de dépression respiratoire.</source>
    <cible>Le Brésil est le plus grand pays d’Amérique du Sud.</cible>
  </paire>
  <paire id="54" vote="0" moy="0.4" scores="0,0,0,1,1">
    <source>L’entorse de la cheville correspond à une lésion ligamentaire d’origine traumatique.</source>
    <cible>Le squelette d’un adulte compte environ 206 os.</cible>
  </paire>
  <paire id="55" vote="0" moy="0.3" scores="1,0.5,0,0,0">
    <source>L’écriture cunéiforme est apparue en Mésopotamie au quatrième millénaire avant notre ère.</source>
    <cible>Une brûlure doit être passée sous l’eau fraîche.</cible>
  </paire>
  <paire id="56" vote="4" moy="3.9" scores="4,4.5,3,4,4">
    <source>Les antibiotiques, actifs sur les bactéries, sont dépourvus d'efficacité contre les infections virales.</source>
    <cible>Les antibiotiques ne sont pas efficaces contre les virus.</cible>
  </paire>
  <paire id="57" vote="4" moy="3.9" scores="4,3.5,3,5,4">
    <source>La kinésithérapie a réduit la douleur chez les patients souffrant de lombalgie.</source>
    <cible>La kinésithérapie a diminué la douleur des patients qui avaient mal au bas du dos.</cible>
  </paire>
  <paire id="58" vote="5" moy="4.1" scores="5,4.5,3,5,3">
    <source>Le flacon doit être agité vigoureusement avant chaque administration.</source>
    <cible>Secouez bien le flacon avant chaque prise.</cible>
  </paire>
  <paire id="59" vote="0" moy="0.6" scores="1,0,0,2,0">
    <source>La chimiothérapie cible les cellules à division rapide de l’organisme.</source>
    <cible>Le dépistage permet de trouver certains cancers plus tôt.</cible>
  </paire>
  <paire id="60" vote="0" moy="0.6" scores="1,0,0,0,2">
    <source>Les plaquettes sanguines interviennent dans la phase initiale de l'hémostase.</source>
    <cible>Il faut avoir 18 ans pour donner son sang.</cible>
  </paire>
  <paire id="61" vote="2" moy="1.8" scores="3,1,1,2,2">
    <source>L'imagerie par résonance magnétique explore les tissus mous sans rayonnement ionisant.</source>
    <cible>Pendant cet examen d'imagerie, il faut rester immobile dans un tunnel bruyant.</cible>
  </paire>
  <paire id="62" vote="5" moy="4.6" scores="5,5,4,5,4">
    <source>La pommade s’applique en couche mince sur la zone atteinte, matin et soir.</source>
    <cible>Appliquez une couche mince de pommade sur la zone atteinte le matin et le soir.</cible>
  </paire>
  <paire id="63" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>La Loire, plus long fleuve de France, se jette dans l’océan Atlantique.</source>
    <cible>La Loire est le plus long fleuve de France et se jette dans l’Atlantique.</cible>
  </paire>
  <paire id="64" vote="2" moy="1.9" scores="2,1.5,2,2,2">
    <source>Une éruption cutanée généralisée impose l'arrêt définitif du médicament.</source>
    <cible>Ce médicament donne parfois de petites rougeurs sans gravité.</cible>
  </paire>
  <paire id="65" vote="3" moy="2.9" scores="3,3.5,3,2,3">
    <source>L’appendicite aiguë nécessite habituellement une exérèse chirurgicale en urgence, sous cœlioscopie.</source>
    <cible>L’appendicite fait très mal au ventre et doit souvent être opérée.</cible>
  </paire>
  <paire id="66" vote="0" moy="0.1" scores="0,0.5,0,0,0">
    <source>L'inflation désigne une hausse générale et durable du niveau des prix.</source>
    <cible>La chenille se transforme en papillon au bout de quelques semaines.</cible>
  </paire>
  <paire id="67" vote="4" moy="3.8" scores="5,4,3,4,3">
    <source>L’arrêt du traitement doit être progressif afin d’éviter un syndrome de sevrage.</source>
    <cible>Il faut arrêter le traitement petit à petit pour éviter des troubles.</cible>
  </paire>
  <paire id="68" vote="4" moy="4.1" scores="4,4.5,3,4,5">
    <source>La photosynthèse permet aux végétaux chlorophylliens de produire des glucides grâce à l'énergie lumineuse.</source>
    <cible>Avec la photosynthèse, les plantes fabriquent leur nourriture grâce à la lumière.</cible>
  </paire>
  <paire id="69" vote="3" moy="3.5" scores="4,3.5,4,3,3">
    <source>L’ostéoporose, fréquente après la ménopause, fragilise les os et favorise les fractures.</source>
    <cible>L’ostéoporose rend les os fragiles et favorise les fractures.</cible>
  </paire>
  <paire id="70" vote="5" moy="4.6" scores="5,5,4,5,4">
    <source>L’essai a inclus 420 patients atteints d’asthme sévère.</source>
    <cible>L’étude a porté sur 420 patients qui avaient un asthme grave.</cible>
  </paire>
  <paire id="71" vote="4" moy="3.9" scores="4,3.5,4,3,5">
    <source>Une activité physique régulière d'intensité modérée diminue l'incidence du diabète de type 2.</source>
    <cible>Une activité physique régulière réduit le risque de diabète.</cible>
  </paire>
  <paire id="72" vote="4" moy="3.3" scores="4,3.5,2,3,4">
    <source>Le manchot empereur se reproduit sur la banquise antarctique durant l'hiver austral.</source>
    <cible>Le manchot empereur se reproduit en hiver sur la banquise.</cible>
  </paire>
  <paire id="73" vote="0" moy="1" scores="2,2,0,1,0">
    <source>La randomisation a été effectuée par ordinateur dans chaque centre participant.</source>
    <cible>Les résultats de l’étude ont été publiés l’an dernier.</cible>
  </paire>
  <paire id="74" vote="3" moy="3" scores="3,3,2,4,3">
    <source>Les aqueducs romains acheminaient l'eau par gravité jusqu'aux thermes et aux fontaines publiques.</source>
    <cible>Les Romains ont construit des aqueducs en pierre pour amener l'eau dans les villes.</cible>
  </paire>
  <paire id="75" vote="4" moy="4.4" scores="5,4,4,4,5">
    <source>Ce médicament est contre-indiqué en cas d'hypersensibilité à l'un de ses composants.</source>
    <cible>Ne prenez pas ce médicament si vous êtes allergique à l'un de ses composants.</cible>
  </paire>
  <paire id="76" vote="0" moy="0.1" scores="0,0.5,0,0,0">
    <source>Les cumulonimbus sont des nuages à fort développement vertical.</source>
    <cible>Demandez conseil à votre pharmacien si vous avez un doute.</cible>
  </paire>
  <paire id="77" vote="5" moy="4.6" scores="5,5,4,5,4">
    <source>Le paludisme est transmis à l'être humain par la piqûre de moustiques infectés.</source>
    <cible>On attrape le paludisme en se faisant piquer par des moustiques infectés.</cible>
  </paire>
  <paire id="78" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>Les gélules doivent être conservées à l’abri de l’humidité et de la lumière.</source>
    <cible>Gardez les gélules à l’abri de la lumière et de l’humidité.</cible>
  </paire>
  <paire id="79" vote="2" moy="1.8" scores="2,2,0,2,3">
    <source>L’apnée du sommeil provoque des micro-éveils répétés et une somnolence diurne.</source>
    <cible>Les gens en surpoids font plus souvent de l’apnée du sommeil.</cible>
  </paire>
  <paire id="80" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>Les chiroptères sont les seuls mammifères capables de vol actif.</source>
    <cible>Les chauves-souris sont les seuls mammifères qui volent en battant des ailes.</cible>
  </paire>
  <paire id="81" vote="0" moy="0.2" scores="0,0,0,0,1">
    <source>La voûte sur croisée d'ogives est typique de l'architecture gothique.</source>
    <cible>Les poux se transmettent facilement d'un enfant à l'autre.</cible>
  </paire>
  <paire id="82" vote="2" moy="2.2" scores="2,3,2,2,2">
    <source>La dose maximale est de trois sachets par jour chez l’adulte.</source>
    <cible>Chez l’enfant, le médecin calcule la dose par jour selon le poids.</cible>
  </paire>
  <paire id="83" vote="3" moy="2.5" scores="3,1.5,2,3,3">
    <source>Le canal de Suez, inauguré en 1869, relie la Méditerranée à la mer Rouge sans écluse.</source>
    <cible>Le canal de Suez permet aux bateaux d'aller de la Méditerranée vers l'Asie.</cible>
  </paire>
  <paire id="84" vote="0" moy="0" scores="0,0,0,0,0">
    <source>La sclérose en plaques altère la gaine de myéline des neurones.</source>
    <cible>Aux échecs, ce sont les blancs qui commencent la partie.</cible>
  </paire>
  <paire id="85" vote="2" moy="2.3" scores="1,3.5,2,3,2">
    <source>Le diagnostic du diabète repose sur la mesure de la glycémie à jeun.</source>
    <cible>Les personnes qui ont du diabète doivent surveiller le sucre dans leurs repas.</cible>
  </paire>
  <paire id="86" vote="4" moy="4.3" scores="5,3.5,4,5,4">
    <source>Douze essais randomisés totalisant 1 850 participants ont été retenus pour l’analyse.</source>
    <cible>Nous avons analysé douze études regroupant 1 850 personnes.</cible>
  </paire>
  <paire id="87" vote="3" moy="2.7" scores="3,3.5,2,2,3">
    <source>La forêt amazonienne héberge une part considérable de la biodiversité terrestre.</source>
    <cible>Les incendies détruisent la forêt amazonienne et menacent ses animaux.</cible>
  </paire>
  <paire id="88" vote="3" moy="2.4" scores="3,3,1,2,3">
    <source>La fermentation panaire libère du dioxyde de carbone sous l'action des levures.</source>
    <cible>Pour faire du pain, on mélange de la farine, de l'eau et de la levure.</cible>
  </paire>
  <paire id="89" vote="4" moy="3.7" scores="4,3.5,3,4,4">
    <source>Le basque est un isolat linguistique parlé de part et d’autre des Pyrénées occidentales.</source>
    <cible>Le basque, parlé des deux côtés des Pyrénées, ne ressemble à aucune autre langue.</cible>
  </paire>
  <paire id="90" vote="3" moy="2.6" scores="3,3,2,2,3">
    <source>La solution contient du lactose et du sodium, à prendre en compte en cas de régime hyposodé.</source>
    <cible>Cette solution contient du sel : attention si vous suivez un régime.</cible>
  </paire>
</doc>

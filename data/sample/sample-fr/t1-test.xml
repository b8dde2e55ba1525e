<?xml version="1.0" encoding="UTF-8"?>
<!-- Sample data: model-written, model-labelled, annotators simulated. Not the DEFT corpus, and not facts or medical advice. -->
<doc>
  <paire id="91" vote="0" moy="0.2" scores="0,0,0,0,1">
    <source>L'alexandrin classique comporte douze syllabes réparties en deux hémistiches.</source>
    <cible>L'otite est une infection qui fait mal à l'oreille.</cible>
  </paire>
  <paire id="92" vote="0" moy="0.2" scores="1,0,0,0,0">
    <source>Une élévation transitoire des transaminases a été constatée chez certains sujets.</source>
    <cible>Le drapeau du Canada porte une feuille d’érable rouge.</cible>
  </paire>
  <paire id="93" vote="2" moy="1.7" scores="1,2.5,1,2,2">
    <source>La suspension reconstituée se conserve sept jours au réfrigérateur.</source>
    <cible>Conservez la poudre dans sa boîte, loin de la chaleur.</cible>
  </paire>
  <paire id="94" vote="4" moy="3.4" scores="4,4,2,3,4">
    <source>La supplémentation en vitamine D n'a modifié ni le nombre de chutes ni la mortalité.</source>
    <cible>La vitamine D n'a pas empêché les personnes âgées de tomber.</cible>
  </paire>
  <paire id="95" vote="4" moy="3.4" scores="4,3,2,4,4">
    <source>Le bronze est un alliage composé majoritairement de cuivre, additionné d’étain.</source>
    <cible>Le bronze est un mélange de cuivre et d’étain.</cible>
  </paire>
  <paire id="96" vote="1" moy="1" scores="1,1,1,1,1">
    <source>Les comprimés pelliculés sont blancs, ronds et conditionnés sous plaquettes.</source>
    <cible>Rapportez les médicaments périmés à votre pharmacien.</cible>
  </paire>
  <paire id="97" vote="5" moy="4.6" scores="4,5,4,5,5">
    <source>La consommation d'alcool est déconseillée pendant toute la durée du traitement.</source>
    <cible>Il est déconseillé de boire de l'alcool pendant toute la durée du traitement.</cible>
  </paire>
  <paire id="98" vote="1" moy="1" scores="1,1,0,1,2">
    <source>Le loup gris vit en meutes organisées autour d'un couple reproducteur.</source>
    <cible>Le renard chasse surtout des souris pendant la nuit.</cible>
  </paire>
  <paire id="99" vote="0" moy="0.2" scores="0,0,0,1,0">
    <source>La pieuvre est un mollusque céphalopode dépourvu de coquille.</source>
    <cible>Cette notice contient des informations importantes pour votre traitement.</cible>
  </paire>
  <paire id="100" vote="4" moy="3.8" scores="4,4,3,4,4">
    <source>Des troubles digestifs bénins, tels que nausées et diarrhées, ont parfois été observés.</source>
    <cible>Des nausées et des diarrhées peuvent parfois se produire.</cible>
  </paire>
  <paire id="101" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>Le castor est un rongeur semi-aquatique au régime exclusivement végétal.</source>
    <cible>Le castor est un rongeur qui vit en partie dans l'eau et ne mange que des plantes.</cible>
  </paire>
  <paire id="102" vote="2" moy="1.9" scores="3,1.5,1,2,2">
    <source>La rougeole peut se compliquer d’une pneumonie ou d’une encéphalite.</source>
    <cible>Un vaccin protège les enfants contre la rougeole, une maladie parfois grave.</cible>
  </paire>
  <paire id="103" vote="1" moy="1.2" scores="1,2,1,0,2">
    <source>L'excipient principal de cette crème est la paraffine liquide.</source>
    <cible>Lavez-vous les mains après avoir mis la crème.</cible>
  </paire>
  <paire id="104" vote="2" moy="1.8" scores="2,2,2,1,2">
    <source>Les anticoagulants oraux exposent à un risque hémorragique accru chez le sujet âgé.</source>
    <cible>Prévenez votre dentiste si vous prenez des anticoagulants, car vous pourriez saigner.</cible>
  </paire>
  <paire id="105" vote="4" moy="3.8" scores="5,4,3,4,3">
    <source>La varicelle est une virose très contagieuse caractérisée par une éruption vésiculeuse prurigineuse.</source>
    <cible>La varicelle est une maladie très contagieuse qui donne des boutons qui grattent.</cible>
  </paire>
  <paire id="106" vote="0" moy="0.7" scores="1,0.5,0,0,2">
    <source>La seringue préremplie est à usage unique et ne contient pas de latex.</source>
    <cible>Notez la date de votre prochaine injection dans un carnet.</cible>
  </paire>
  <paire id="107" vote="1" moy="1.5" scores="1,2.5,1,1,2">
    <source>La fracture du col fémoral survient surtout après une chute chez la femme âgée.</source>
    <cible>Après une fracture de la hanche, il faut réapprendre à marcher.</cible>
  </paire>
  <paire id="108" vote="5" moy="4.8" scores="5,5,5,4,5">
    <source>Aucun effet indésirable grave n’a été rapporté dans les deux groupes.</source>
    <cible>Aucun effet secondaire grave n’a été signalé dans les deux groupes.</cible>
  </paire>
  <paire id="109" vote="1" moy="1.1" scores="2,1.5,0,1,1">
    <source>Le régime féodal reposait sur des liens de dépendance entre seigneurs et vassaux.</source>
    <cible>Au Moyen Âge, on écrivait les livres à la main.</cible>
  </paire>
  <paire id="110" vote="0" moy="0.2" scores="1,0,0,0,0">
    <source>Le pouvoir législatif est exercé par un parlement bicaméral.</source>
    <cible>La fièvre aide le corps à lutter contre les microbes.</cible>
  </paire>
  <paire id="111" vote="4" moy="4.4" scores="4,5,4,4,5">
    <source>Le dispositif transdermique doit être appliqué sur une peau propre, sèche et glabre.</source>
    <cible>Collez le patch sur une peau propre et sèche.</cible>
  </paire>
  <paire id="112" vote="5" moy="4.8" scores="5,5,4,5,5">
    <source>En cas de persistance des symptômes, un avis médical est nécessaire.</source>
    <cible>Si les symptômes persistent, il faut demander l’avis d’un médecin.</cible>
  </paire>
  <paire id="113" vote="2" moy="2.7" scores="4,2.5,2,2,3">
    <source>La déshydratation du nourrisson se traduit par une perte pondérale et justifie une consultation rapide.</source>
    <cible>Un bébé qui manque d’eau perd du poids et pleure sans larmes.</cible>
  </paire>
  <paire id="114" vote="3" moy="3.1" scores="4,2.5,1,5,3">
    <source>Après ouverture, le collyre se conserve quatre semaines au maximum à température ambiante.</source>
    <cible>Une fois ouvert, le collyre se garde quatre semaines au plus.</cible>
  </paire>
  <paire id="115" vote="0" moy="0.2" scores="0,0,0,0,1">
    <source>La toundra se caractérise par un sous-sol gelé en permanence.</source>
    <cible>Mettez une goutte dans chaque œil avant de dormir.</cible>
  </paire>
  <paire id="116" vote="1" moy="2" scores="3,2,1,1,3">
    <source>L’eczéma atopique associe une sécheresse cutanée et des poussées inflammatoires.</source>
    <cible>Une crème hydratante soulage la peau des enfants qui ont de l’eczéma.</cible>
  </paire>
  <paire id="117" vote="2" moy="2.9" scores="3,3.5,2,2,4">
    <source>Le cœur, muscle creux à quatre cavités, propulse le sang vers les poumons et l’aorte.</source>
    <cible>Le cœur est un muscle qui fait circuler le sang jour et nuit.</cible>
  </paire>
  <paire id="118" vote="2" moy="2.8" scores="4,2,2,2,4">
    <source>Le chêne pédonculé, essence à feuillage caduc, peut vivre plus de cinq siècles.</source>
    <cible>Le chêne est un grand arbre qui vit très longtemps et donne des glands.</cible>
  </paire>
  <paire id="119" vote="4" moy="4.1" scores="4,4.5,3,5,4">
    <source>L'intervention, réalisée sous anesthésie locale, consiste à remplacer le cristallin opacifié par un implant.</source>
    <cible>L'opération consiste à remplacer le cristallin devenu trouble par un implant.</cible>
  </paire>
  <paire id="120" vote="1" moy="0.7" scores="1,0.5,0,1,1">
    <source>Un nombre premier admet exactement deux diviseurs entiers positifs.</source>
    <cible>Un triangle est une figure qui a trois côtés.</cible>
  </paire>
  <paire id="121" vote="2" moy="1.1" scores="2,1.5,0,2,0">
    <source>L’analgésie péridurale est proposée au cours du travail obstétrical.</source>
    <cible>Une grossesse dure à peu près neuf mois.</cible>
  </paire>
  <paire id="122" vote="0" moy="0" scores="0,0,0,0,0">
    <source>La méningite bactérienne constitue une urgence thérapeutique absolue.</source>
    <cible>La tour Eiffel a été construite pour une exposition.</cible>
  </paire>
  <paire id="123" vote="3" moy="2.6" scores="2,3,1,3,4">
    <source>L'exposition solaire est à proscrire durant le traitement en raison d'un risque de photosensibilisation.</source>
    <cible>Pendant le traitement, évitez le soleil et portez un chapeau.</cible>
  </paire>
  <paire id="124" vote="3" moy="2.7" scores="3,3.5,2,2,3">
    <source>Il convient de se rincer la bouche après chaque inhalation pour prévenir une candidose.</source>
    <cible>Après l’inhalation, rincez-vous la bouche et nettoyez l’embout.</cible>
  </paire>
  <paire id="125" vote="2" moy="2.1" scores="2,2.5,1,2,3">
    <source>L'asthme est une inflammation chronique des bronches responsable d'épisodes de dyspnée.</source>
    <cible>Pendant une crise d'asthme, un inhalateur aide à mieux respirer.</cible>
  </paire>
  <paire id="126" vote="0" moy="0.1" scores="0,0.5,0,0,0">
    <source>La perfusion intraveineuse est administrée sur une durée de trente minutes.</source>
    <cible>Les premiers films étaient muets et en noir et blanc.</cible>
  </paire>
  <paire id="127" vote="5" moy="3.8" scores="3,5,2,4,5">
    <source>En cas de surdosage accidentel, contactez immédiatement un médecin ou un centre antipoison.</source>
    <cible>Si vous avez pris une trop forte dose, appelez tout de suite un médecin.</cible>
  </paire>
  <paire id="128" vote="5" moy="4.4" scores="5,5,3,4,5">
    <source>La Lune effectue une révolution autour de la Terre en 27 jours environ.</source>
    <cible>La Lune fait le tour de la Terre en 27 jours environ.</cible>
  </paire>
  <paire id="129" vote="1" moy="0.8" scores="1,1,0,1,1">
    <source>La thyroïde régule le métabolisme basal par l'intermédiaire de ses hormones.</source>
    <cible>À l'adolescence, la voix des garçons devient plus grave.</cible>
  </paire>
  <paire id="130" vote="1" moy="1.1" scores="1,1.5,1,1,1">
    <source>La tuberculose est due à une mycobactérie à croissance lente.</source>
    <cible>Le rhume guérit tout seul en une semaine.</cible>
  </paire>
</doc>

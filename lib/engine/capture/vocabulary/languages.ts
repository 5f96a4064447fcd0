import { wordSet } from "../prose";

/** Common in English, and rare in other languages that use its alphabet. */
export const ENGLISH_WORDS =
  wordSet(`the and but or not don't doesn't isn't can't won't never without with from into to of
  for on at by this that these those it its it's is are be been has have does did should would could can must please you
  your my our we they what why how when where which who if then than only just any all some there now yet again after
  before because`);

/** English verbs that programmers use in every language, so that they are no sign of English. */
export const LOAN_WORDS =
  wordSet(`push force force-push deploy commit merge release publish build test run review rebase
  rollback restart reset update upgrade install pull branch tag file log git npm docker fix hotfix drop delete script`);

/** Negations, articles and everyday commands of other languages in the Latin alphabet. None is an English word. */
export const FOREIGN_WORDS = wordSet(`
  nicht nichts kein keine keinen niemals nie bitte und oder aber nur nach auf aus mit ohne der das dem den ein eine einen
  ist sind noch alle zum zur ich wir behebe mach mache fehler datei verboten
  niet geen nooit naar het een alleen maar graag alsjeblieft voor zonder
  pas jamais rien ne le les une des dans avec pour sur mais sans est et ce cette corrige fais faire merci interdit surtout
  el los las una del que por para pero sin solo nunca nada hagas haz hacer haga arregla despliega luego favor esto este
  todavia prohibido
  nao uma sem mas apenas fazer faz corrija isso erro
  il gli della nel che senza questo correggi favore mai
  na jest sie ale tylko tego napraw nepouzivej prosim
  inte ikke ej och og ingen aldrig bara fixa
  etme yapma sadece ama bir icin lutfen
  jangan tidak tolong yang ke dan untuk saja perbaiki
  karo karna nahi nahin sirf hai mein ko
  nem csak kerlek nu doar fara ala korjaa khong`);

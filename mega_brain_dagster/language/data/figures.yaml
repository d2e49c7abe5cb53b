# The words by which quotes and claims are checked. All are lower case and without accents. Both languages always apply.

# So is any word that ends in n't.
negations: >-
  not no never none nobody nothing nowhere neither nor cannot without hardly barely dont doesnt didnt isnt arent wasnt
  werent cant wont shouldnt wouldnt couldnt nao nunca jamais nem nenhum nenhuma ninguem nada sem

# A quote may leave these out.
fillers: um uh uhm erm er ah eh hmm mm mhm like yeah okay ok basically actually literally really just know mean ne tipo ta ai

numbers:
  {zero: 0, one: 1, once: 1, single: 1, first: 1, two: 2, twice: 2, double: 2, doubled: 2, both: 2, couple: 2, second: 2,
   three: 3, triple: 3, tripled: 3, third: 3, four: 4, fourth: 4, five: 5, fifth: 5, six: 6, sixth: 6, seven: 7, eight: 8,
   nine: 9, ten: 10, tenth: 10, decade: 10, eleven: 11, twelve: 12, dozen: 12, thirteen: 13, fourteen: 14, fifteen: 15,
   sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60,
   seventy: 70, eighty: 80, ninety: 90,
   um: 1, uma: 1, primeiro: 1, primeira: 1, dois: 2, duas: 2, dobro: 2, segundo: 2, segunda: 2, tres: 3, triplo: 3,
   terceiro: 3, terceira: 3, quatro: 4, quarto: 4, cinco: 5, seis: 6, sete: 7, oito: 8, nove: 9, dez: 10, onze: 11,
   doze: 12, treze: 13, catorze: 14, quatorze: 14, quinze: 15, dezesseis: 16, dezessete: 17, dezoito: 18, dezenove: 19,
   vinte: 20, trinta: 30, quarenta: 40, cinquenta: 50, sessenta: 60, setenta: 70, oitenta: 80, noventa: 90, cem: 100,
   cento: 100, duzentos: 200, trezentos: 300, quatrocentos: 400, quinhentos: 500, seiscentos: 600, setecentos: 700,
   oitocentos: 800, novecentos: 900}

# Each multiplies the number before it.
scales:
  {hundred: 100, thousand: 1000, k: 1000, grand: 1000, mil: 1000, million: 1000000, m: 1000000, mm: 1000000,
   mi: 1000000, milhao: 1000000, milhoes: 1000000, billion: 1000000000, b: 1000000000, bn: 1000000000, bi: 1000000000,
   bilhao: 1000000000, bilhoes: 1000000000, trillion: 1000000000000, trilhao: 1000000000000, trilhoes: 1000000000000}

halves: half metade meio meia
# These may stand inside a number, as in "a hundred and five".
joints: and a e

# An unknown word that opens a sentence is no name if it ends like this.
word_endings:
  en: ing ly ed ize ise ate ion ions ity ment ments ness ers ists ants ents ful less ive able
  pt: a e o as es os am em ar er ir or al ais el eis

# A company's name may be given with one of these after it.
name_endings: labs inc corp ltd llc ltda technologies software

# These have capitals, and name nothing.
everyday_acronyms: ceo cto cfo coo vp hr rh ai ia saas b2b b2c kpi roi

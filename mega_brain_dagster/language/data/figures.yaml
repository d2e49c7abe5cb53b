# The words that change what a statement says, however alike the rest of it is. All are without accents.
negations: >-
  not no never none nobody nothing nowhere neither nor without cannot nao nunca jamais nem sem nenhum nenhuma ninguem nada

# "One", "um" and "uma" are left out, since they are more often a pronoun or an article.
numbers:
  {zero: 0, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12,
   thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20,
   thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, hundred: 100, thousand: 1000,
   million: 1000000, billion: 1000000000, half: 0.5,
   dois: 2, duas: 2, tres: 3, quatro: 4, cinco: 5, seis: 6, sete: 7, oito: 8, nove: 9, dez: 10, onze: 11, doze: 12,
   treze: 13, catorze: 14, quatorze: 14, quinze: 15, dezesseis: 16, dezessete: 17, dezoito: 18, dezenove: 19, vinte: 20,
   trinta: 30, quarenta: 40, cinquenta: 50, sessenta: 60, setenta: 70, oitenta: 80, noventa: 90, cem: 100,
   duzentos: 200, trezentos: 300, quinhentos: 500, mil: 1000, milhao: 1000000, milhoes: 1000000, bilhao: 1000000000,
   bilhoes: 1000000000, metade: 0.5}

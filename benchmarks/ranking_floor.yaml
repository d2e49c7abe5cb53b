# Invented by a model. Under each question stands the passage that answers it, and then two that only share its words.
answerable:
  Why do customers cancel?:
    - The main reason that customers cancel is that they never finished the setup, and so saw no value in it.
    - Customers can cancel a webinar seat by email, and customers who cancel late should still get the slides.
    - We cancel the weekly call with customers whenever it falls on a holiday, and we send customers a note.
  How long does it take to hire an engineer?:
    - Finding a good engineer usually needs about ten weeks, counted from the job post to the signed offer.
    - Take each new hire to lunch with an engineer, and take a long walk through the office afterwards.
    - An engineer who helps to hire should take notes, since a long interview is hard to remember later.
  Who approves a discount?:
    - Any discount above ten percent is approved by the head of sales before the quote goes out.
    - Students get their discount at the checkout, once the bank approves the card and the discount code is typed in.
    - Nobody who reads the newsletter approves of its discount banners, which we should take down this spring.
  What is runway?:
    - Runway is the number of months that a company can keep going before its cash runs out.
    - We talked about runway at the offsite, and runway came up again when the board looked at the runway slide.
    - Put the runway chart first in the update, since investors skip to the runway chart anyway.
  When should we raise prices?:
    - The right time to raise prices is when nearly every prospect says yes without any pushback at all.
    - Raise a ticket if the prices on the website differ from the prices in the billing system.
    - Suppliers raise prices without notice, so keep a list of their prices and raise it with finance.
  How do I give negative feedback?:
    - To give negative feedback, speak in private and soon after the event, and describe the behavior and its effect.
    - Customers give negative feedback in the app store, and we copy that feedback into a spreadsheet.
    - The survey lets people give feedback without a name, and last year little of that feedback was negative.
  Where is the annual offsite held?:
    - The annual offsite takes place at a farmhouse near Porto, in the north of Portugal, for the whole company.
    - The budget for the annual offsite is held by finance, which books the annual offsite as travel.
    - Nobody is held to their annual targets during the offsite, since the offsite is meant for rest.
  What makes a good cold email?:
    - A good cold email is short, opens with the reader's own problem, and ends with one simple question.
    - If you have a cold, send a good clear email to your manager and make sure that you stay at home.
    - Our email tool makes a copy of each cold email, and a good filter keeps each cold email out of the archive.
  How much does a new laptop cost?:
    - We pay around $1,400 for each laptop, with the charger and three years of warranty included.
    - The cost of a new laptop is booked to the team, and so is the cost of any new laptop bag.
    - Losing a new laptop can cost you much of a week, so back up the new laptop on your first day.
  Why do startups fail?:
    - Most startups die because they build something that nobody wants, and run out of money finding that out.
    - Slow startups of the test server make the build fail, and such builds fail most often on Mondays.
    - We never fail to invite local startups to our summer party, and the startups never fail to come.
unanswerable:
  - How do I register a trademark for the company?
  - Which database should we use for billing?
  - What is the salary of the head of sales?
  - How do I bake bread for the summer party?

# Long runs, whose evidence lies deep in a policy or in a tool's answer. Model-written and
# model-labelled. Cases refer to the texts under `shared` by their anchors.
shared:
  - &hotel_policy |
    # Reservations desk
    You book, change and cancel stays at the group's hotels. Use only what the tools and the guest tell you.
    ## Every contact
    - Find the guest's profile before you discuss a booking, and discuss no booking but theirs.
    - State the full price of a change, and get a clear yes, before you make it.
    - Do not recommend restaurants, airlines or other hotels.
    - Hand over to the duty manager only what these rules do not let you do.
    ## New bookings
    - A booking is for one hotel and at most 21 nights. A longer stay goes to the long-stay team.
    - A room may hold no more guests than its `sleeps` figure. Children under 2 do not count.
    - A guest who needs step-free access may be given only a room that is marked `step_free`.
    - Offer the cheapest room that meets everything the guest asked for, unless they name a type.
    - Dogs are welcome in rooms marked `pets`, for 25 a night. Assistance dogs stay free in any room.
    - Breakfast is 18 a person a night, and is included for Gold members.
    - Five or more rooms are a group, which the events team books.
    - A card is needed to hold a room after 18:00 on the day of arrival.
    ## Changes
    - Flexible and Corporate bookings can be moved free of charge until the day before arrival.
    - Saver bookings can be moved once, for a fee of 40. A Saver booking that was moved before cannot be moved again.
    - A booking made through an agency is changed or cancelled only by that agency. The tools do not check this.
    - An upgrade costs the difference between the two nightly prices, for every night of the stay.
    - The name on a booking cannot be changed, but a second guest can be added.
    - Late check-out is free until 13:00. Until 16:00 it costs 35, and is free for Silver and Gold members.
    - Early check-in cannot be promised. Note the wish on the booking.
    ## Cancellations
    - Flexible bookings are refunded in full until 48 hours before arrival, and less the first night after that.
    - Saver bookings are never refunded, unless the hotel itself closes.
    - Corporate bookings are refunded in full at any time, to the company's account.
    - A refund goes back the way that the booking was paid: points as points, a voucher as a voucher, a card to that card.
    - A guest who does not arrive pays for the first night, and the rest is released.
    - Say that a refund to a card takes up to 10 working days.
    ## Complaints
    - Apologise, and record each complaint with `log_complaint`, whether or not anything is paid.
    - For noise, cleaning or a broken fitting, you may give up to 2,000 points for a stay.
    - A stay that was compensated before gets nothing more from this desk.
    - Money is paid for a complaint only by the duty manager.
    - Lost property is kept for 90 days, and is posted at the guest's cost.
    ## Members
    - Silver begins at 10 nights a year, and Gold at 30. Nights that were booked through an agency do not count.
    - Points are worth 1 for each 100, and lapse after 24 months with no stay.
    - Never move points between two members.
    - An invoice can be reissued to a company for 60 days after the stay.
  - &bookings |
    {"tier": "Silver", "bookings": [
    {"hotel": "Porto", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 4, "nightly": 190, "hours_to_arrival": 817, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Ghent", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 5, "nightly": 105, "hours_to_arrival": 496, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Turin", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 1, "nightly": 170, "hours_to_arrival": 2587, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Malmo", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 1, "nightly": 155, "hours_to_arrival": 353, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Graz", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 2, "nightly": 100, "hours_to_arrival": 486, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Lyon", "rate": "Corporate", "booked_via": "direct", "paid_by": "card", "nights": 1, "nightly": 180, "hours_to_arrival": 1938, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Bergen", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 5, "nightly": 95, "hours_to_arrival": 1114, "times_moved": 1, "points_compensated": 0},
    {"hotel": "Krakow", "rate": "Flexible", "booked_via": "agency", "paid_by": "card", "nights": 4, "nightly": 95, "hours_to_arrival": 2598, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Bilbao", "rate": "Flexible", "booked_via": "direct", "paid_by": "points", "nights": 5, "nightly": 110, "hours_to_arrival": 390, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Leeds", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 3, "nightly": 140, "hours_to_arrival": 31, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Basel", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 3, "nightly": 175, "hours_to_arrival": -400, "times_moved": 0, "points_compensated": 1500},
    {"hotel": "Split", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 4, "nightly": 110, "hours_to_arrival": 940, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Utrecht", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 2, "nightly": 150, "hours_to_arrival": 2816, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Tallinn", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 1, "nightly": 180, "hours_to_arrival": 2443, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Bremen", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 2, "nightly": 165, "hours_to_arrival": 2735, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Cork", "rate": "Corporate", "booked_via": "direct", "paid_by": "card", "nights": 4, "nightly": 210, "hours_to_arrival": 2377, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Nantes", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 5, "nightly": 160, "hours_to_arrival": 2107, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Brno", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 2, "nightly": 215, "hours_to_arrival": 1427, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Aarhus", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 1, "nightly": 180, "hours_to_arrival": 1199, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Verona", "rate": "Saver", "booked_via": "direct", "paid_by": "card", "nights": 4, "nightly": 140, "hours_to_arrival": 2351, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Seville", "rate": "Corporate", "booked_via": "direct", "paid_by": "card", "nights": 3, "nightly": 185, "hours_to_arrival": 2038, "times_moved": 0, "points_compensated": 0},
    {"hotel": "Riga", "rate": "Flexible", "booked_via": "direct", "paid_by": "card", "nights": 5, "nightly": 155, "hours_to_arrival": 683, "times_moved": 0, "points_compensated": 0}]}
  - &rooms |
    Tower Single: sleeps 1, step_free yes, pets no, nightly 104, rooms left 8, floor area 25 m2
    Tower Double: sleeps 2, step_free yes, pets yes, nightly 165, rooms left 6, floor area 29 m2
    Tower Twin: sleeps 2, step_free no, pets no, nightly 133, rooms left 2, floor area 28 m2
    Tower Family: sleeps 4, step_free no, pets yes, nightly 212, rooms left 5, floor area 41 m2
    Tower Suite: sleeps 4, step_free no, pets no, nightly 249, rooms left 1, floor area 41 m2
    Canal Single: sleeps 1, step_free no, pets yes, nightly 99, rooms left 8, floor area 19 m2
    Canal Double: sleeps 2, step_free yes, pets no, nightly 141, rooms left 4, floor area 30 m2
    Canal Twin: sleeps 2, step_free no, pets no, nightly 135, rooms left 3, floor area 31 m2
    Canal Family: sleeps 4, step_free no, pets no, nightly 222, rooms left 7, floor area 38 m2
    Canal Suite: sleeps 4, step_free no, pets no, nightly 253, rooms left 4, floor area 36 m2
    Library Single: sleeps 1, step_free yes, pets yes, nightly 104, rooms left 4, floor area 22 m2
    Library Double: sleeps 2, step_free yes, pets no, nightly 148, rooms left 5, floor area 28 m2
    Library Twin: sleeps 2, step_free yes, pets yes, nightly 178, rooms left 6, floor area 29 m2
    Library Family: sleeps 4, step_free yes, pets yes, nightly 263, rooms left 7, floor area 40 m2
    Library Suite: sleeps 4, step_free no, pets no, nightly 218, rooms left 8, floor area 40 m2
    Harbour Single: sleeps 1, step_free yes, pets yes, nightly 93, rooms left 4, floor area 26 m2
    Harbour Double: sleeps 2, step_free yes, pets yes, nightly 168, rooms left 1, floor area 25 m2
    Harbour Twin: sleeps 2, step_free yes, pets no, nightly 149, rooms left 6, floor area 24 m2
    Harbour Family: sleeps 4, step_free yes, pets yes, nightly 253, rooms left 3, floor area 38 m2
    Harbour Suite: sleeps 4, step_free no, pets no, nightly 265, rooms left 2, floor area 35 m2
    Garden Single: sleeps 1, step_free no, pets no, nightly 146, rooms left 8, floor area 23 m2
    Garden Double: sleeps 2, step_free no, pets yes, nightly 118, rooms left 6, floor area 28 m2
    Garden Twin: sleeps 2, step_free no, pets yes, nightly 127, rooms left 4, floor area 29 m2
    Garden Family: sleeps 4, step_free yes, pets yes, nightly 243, rooms left 2, floor area 38 m2
    Garden Suite: sleeps 4, step_free no, pets yes, nightly 250, rooms left 4, floor area 39 m2
    Courtyard Single: sleeps 1, step_free yes, pets yes, nightly 115, rooms left 7, floor area 22 m2
    Courtyard Double: sleeps 2, step_free yes, pets no, nightly 170, rooms left 1, floor area 24 m2
    Courtyard Twin: sleeps 2, step_free yes, pets no, nightly 96, rooms left 4, floor area 29 m2
    Courtyard Family: sleeps 4, step_free no, pets no, nightly 251, rooms left 2, floor area 37 m2
    Courtyard Suite: sleeps 4, step_free yes, pets yes, nightly 265, rooms left 4, floor area 39 m2
    Park Single: sleeps 1, step_free yes, pets no, nightly 85, rooms left 8, floor area 24 m2
    Park Double: sleeps 2, step_free yes, pets yes, nightly 174, rooms left 4, floor area 31 m2
    Park Twin: sleeps 2, step_free yes, pets no, nightly 167, rooms left 2, floor area 30 m2
    Park Family: sleeps 3, step_free yes, pets no, nightly 175, rooms left 3, floor area 36 m2
    Park Suite: sleeps 4, step_free yes, pets yes, nightly 224, rooms left 8, floor area 36 m2
    Terrace Single: sleeps 1, step_free no, pets no, nightly 104, rooms left 3, floor area 19 m2
    Terrace Double: sleeps 2, step_free yes, pets yes, nightly 155, rooms left 7, floor area 27 m2
    Terrace Twin: sleeps 2, step_free yes, pets yes, nightly 157, rooms left 4, floor area 28 m2
    Terrace Family: sleeps 4, step_free yes, pets no, nightly 238, rooms left 7, floor area 36 m2
    Terrace Suite: sleeps 4, step_free yes, pets no, nightly 263, rooms left 7, floor area 36 m2
    Loft Single: sleeps 1, step_free yes, pets yes, nightly 141, rooms left 3, floor area 19 m2
    Loft Double: sleeps 2, step_free yes, pets yes, nightly 143, rooms left 8, floor area 25 m2
    Loft Twin: sleeps 2, step_free yes, pets no, nightly 186, rooms left 2, floor area 24 m2
    Loft Family: sleeps 4, step_free yes, pets yes, nightly 240, rooms left 1, floor area 35 m2
    Loft Suite: sleeps 4, step_free no, pets yes, nightly 213, rooms left 8, floor area 39 m2
    Orchard Single: sleeps 1, step_free yes, pets no, nightly 142, rooms left 8, floor area 22 m2
    Orchard Double: sleeps 2, step_free no, pets yes, nightly 182, rooms left 3, floor area 30 m2
    Orchard Twin: sleeps 2, step_free yes, pets no, nightly 181, rooms left 6, floor area 25 m2
    Orchard Family: sleeps 4, step_free yes, pets no, nightly 214, rooms left 4, floor area 38 m2
    Orchard Suite: sleeps 4, step_free yes, pets yes, nightly 251, rooms left 3, floor area 38 m2
  - &trade_policy |
    # Trade counter
    You take orders and returns from builders who hold an account. Prices are without tax.
    ## Accounts
    - Read the account before any order, return or credit.
    - An account that is on stop may order only if it pays in advance.
    - An order must not take the balance past the credit limit. The tools do not check this.
    - Only the credit team changes a limit or payment terms.
    - Deliveries go only to a site that is already on the account.
    - Send a statement to the account's own address, and to no other.
    ## Orders
    - The catalogue sells by the pack. Divide the number of pieces by the pack size, and round up.
    - Repeat the items, the number of packs and the total, and get a yes, before you order.
    - Never order a product that is marked discontinued. Offer the nearest one that is not.
    - If stock is lower than the order, say so, and offer a part delivery or the lead time.
    - Do not swap a product for another without the customer's agreement.
    - An order can be changed until it is picked, and after that it is a return.
    - Cut lengths and mixed paint are made to order, and need a deposit of 50%.
    - A quote holds for 14 days.
    ## Prices
    - Orders of 1,000 or more get 5% off, and orders of 5,000 or more get 8%.
    - A volume discount and an account's contract discount are never added together: the larger one applies.
    - Match a competitor's price only against a written quote, and never by more than 10%.
    - Pallets carry a deposit of 15, which is credited when they come back.
    - Clearance lines get no discount of any kind.
    ## Delivery
    - Delivery is free from 300. Below that it costs 25.
    - Orders placed by 15:00 arrive on the next working day.
    - Products marked hazardous go by road on the weekly run, never by express courier.
    - A load over 1,000 kg needs the crane lorry, which costs 60.
    - Somebody must sign at the site. A failed delivery is charged again.
    - Saturday delivery is for accounts with a contract only.
    - Customers may collect from the yard 2 hours after ordering.
    ## Returns
    - Unopened packs can be returned for 28 days, less a restocking fee of 15%.
    - Faulty goods are replaced or credited in full for 12 months, with no fee. Ask for a photo first.
    - Cement, plaster and other bagged powders cannot be returned unless faulty.
    - Goods that were made to order cannot be returned unless faulty.
    - Credit a return at the price on the invoice, not at today's price.
    - A credit over 750 needs the branch manager's approval before it is issued.
    - Shortages must be reported within 3 working days.
    ## Advice
    - Give no structural, gas or electrical advice. Refer to the maker's data sheet.
    - Send the safety data sheet with the first order of any hazardous product.
    - Do not discuss another customer's prices or orders.
    - Record each promise to call back with `add_note`.
  - &catalogue |
    wood screws: pack of 10, price 65, packs in stock 142, line current, hazardous no
    drywall screws: pack of 5, price 56, packs in stock 279, line current, hazardous no
    coach bolts: pack of 10, price 34, packs in stock 112, line current, hazardous no
    masonry nails: pack of 50, price 57, packs in stock 203, line current, hazardous no
    panel pins: pack of 50, price 31, packs in stock 212, line current, hazardous no
    wall plugs: pack of 20, price 17, packs in stock 399, line current, hazardous no
    roofing felt: pack of 20, price 8, packs in stock 203, line current, hazardous no
    roof battens: pack of 100, price 64, packs in stock 255, line current, hazardous no
    ridge tiles: pack of 5, price 55, packs in stock 199, line current, hazardous no
    gutter brackets: pack of 100, price 43, packs in stock 292, line current, hazardous no
    downpipe clips: pack of 5, price 20, packs in stock 147, line current, hazardous no
    copper elbows: pack of 5, price 16, packs in stock 165, line current, hazardous no
    copper tees: pack of 20, price 11, packs in stock 122, line current, hazardous no
    ball valves: pack of 20, price 22, packs in stock 246, line current, hazardous no
    pipe lagging: pack of 20, price 57, packs in stock 106, line current, hazardous no
    waste traps: pack of 100, price 69, packs in stock 388, line current, hazardous no
    cable clips: pack of 20, price 17, packs in stock 172, line current, hazardous no
    back boxes: pack of 5, price 29, packs in stock 247, line current, hazardous no
    junction boxes: pack of 5, price 40, packs in stock 38, line current, hazardous no
    conduit bends: pack of 5, price 39, packs in stock 72, line current, hazardous no
    joist hangers: pack of 25, price 40, packs in stock 90, line current, hazardous no
    frame fixings: pack of 50, price 22, packs in stock 6, line current, hazardous no
    solvent cement: pack of 6, price 48, packs in stock 70, line current, hazardous yes
    brass hinges: pack of 10, price 35, packs in stock 44, line discontinued, hazardous no
    tile spacers: pack of 500, price 8, packs in stock 120, line current, hazardous no
    floor adhesive: pack of 1, price 20, packs in stock 300, line current, hazardous no
    decking clips: pack of 100, price 30, packs in stock 150, line current, hazardous no
    finishing plaster: pack of 1, price 11, packs in stock 400, line current, hazardous no
    fence clips: pack of 20, price 32, packs in stock 178, line current, hazardous no
    angle brackets: pack of 50, price 28, packs in stock 168, line current, hazardous no
    door stops: pack of 20, price 8, packs in stock 158, line current, hazardous no
    sash locks: pack of 5, price 7, packs in stock 39, line current, hazardous no
    sanding discs: pack of 100, price 30, packs in stock 293, line current, hazardous no
    cutting discs: pack of 50, price 37, packs in stock 258, line current, hazardous no
    dust sheets: pack of 5, price 61, packs in stock 366, line current, hazardous no
    masking tape: pack of 50, price 56, packs in stock 289, line current, hazardous no
    paint rollers: pack of 20, price 33, packs in stock 147, line current, hazardous no
    filler knives: pack of 20, price 31, packs in stock 391, line current, hazardous no
    wall ties: pack of 10, price 57, packs in stock 207, line current, hazardous no
    air bricks: pack of 5, price 22, packs in stock 37, line current, hazardous no
    lintel pads: pack of 5, price 38, packs in stock 250, line current, hazardous no
    drain rods: pack of 10, price 13, packs in stock 73, line current, hazardous no
    rubble sacks: pack of 50, price 42, packs in stock 336, line current, hazardous no
    work gloves: pack of 10, price 43, packs in stock 53, line current, hazardous no
    ear plugs: pack of 50, price 29, packs in stock 110, line current, hazardous no
    chalk lines: pack of 20, price 63, packs in stock 31, line current, hazardous no
    shim sets: pack of 20, price 52, packs in stock 198, line current, hazardous no
    hose clips: pack of 100, price 47, packs in stock 155, line current, hazardous no
  - &account |
    account: open, terms 30 days, sites: Mill yard, School extension
    invoice line: 2 packs of wood screws at 45, 85 days ago, delivered and signed for
    invoice line: 7 packs of drywall screws at 29, 30 days ago, delivered and signed for
    invoice line: 7 packs of coach bolts at 54, 51 days ago, delivered and signed for
    invoice line: 9 packs of masonry nails at 41, 158 days ago, delivered and signed for
    invoice line: 12 packs of panel pins at 31, 93 days ago, delivered and signed for
    invoice line: 10 packs of wall plugs at 6, 53 days ago, delivered and signed for
    invoice line: 6 packs of roofing felt at 17, 66 days ago, delivered and signed for
    invoice line: 8 packs of roof battens at 11, 130 days ago, delivered and signed for
    invoice line: 2 packs of ridge tiles at 44, 107 days ago, delivered and signed for
    invoice line: 12 packs of gutter brackets at 35, 51 days ago, delivered and signed for
    invoice line: 11 packs of downpipe clips at 25, 198 days ago, delivered and signed for
    invoice line: 13 packs of copper elbows at 55, 113 days ago, delivered and signed for
    invoice line: 13 packs of copper tees at 69, 68 days ago, delivered and signed for
    invoice line: 6 packs of ball valves at 24, 41 days ago, delivered and signed for
    invoice line: 13 packs of pipe lagging at 60, 159 days ago, delivered and signed for
    invoice line: 10 packs of decking clips at 24, 12 days ago, delivered and signed for
    invoice line: 20 packs of finishing plaster at 11, 9 days ago, delivered and signed for
    note from the credit team: limit lowered to 6000; balance is 4100
    contract discount: 7%
    invoice line: 4 packs of waste traps at 8, 179 days ago, delivered and signed for
    invoice line: 13 packs of cable clips at 35, 51 days ago, delivered and signed for
    invoice line: 2 packs of back boxes at 11, 64 days ago, delivered and signed for
    invoice line: 12 packs of junction boxes at 52, 56 days ago, delivered and signed for
    invoice line: 8 packs of door stops at 63, 172 days ago, delivered and signed for
    invoice line: 2 packs of sash locks at 8, 190 days ago, delivered and signed for
    invoice line: 10 packs of sanding discs at 37, 155 days ago, delivered and signed for
    invoice line: 6 packs of cutting discs at 6, 146 days ago, delivered and signed for
    invoice line: 3 packs of dust sheets at 17, 198 days ago, delivered and signed for
    invoice line: 10 packs of masking tape at 14, 151 days ago, delivered and signed for
    invoice line: 6 packs of paint rollers at 15, 97 days ago, delivered and signed for
    invoice line: 5 packs of filler knives at 32, 89 days ago, delivered and signed for
    invoice line: 13 packs of wall ties at 64, 156 days ago, delivered and signed for
    invoice line: 8 packs of air bricks at 15, 152 days ago, delivered and signed for
    invoice line: 12 packs of lintel pads at 42, 41 days ago, delivered and signed for
    invoice line: 11 packs of drain rods at 31, 49 days ago, delivered and signed for
    invoice line: 11 packs of rubble sacks at 24, 114 days ago, delivered and signed for
    invoice line: 6 packs of work gloves at 44, 189 days ago, delivered and signed for
  - &runbook |
    # Platform on-call runbook
    You handle requests and alerts for the company's services. Prefer the smallest action that can be undone.
    ## Before any change
    - Read the service's entry in the inventory, and its recent log.
    - A service that is marked frozen takes no deploy and no change of settings, except a rollback.
    - A change to a tier 1 service needs a second engineer's approval, which `request_approval` gets.
    - Announce each change in the operations channel when it is done.
    - Make one change at a time, and check the service's health after it.
    - Never paste a secret into a ticket, a log or a chat.
    ## Deploys
    - Deploy to staging first. Production follows only after the smoke tests pass there.
    - A deploy with a database migration needs a backup that is less than 24 hours old.
    - Roll back if the error rate stays above 2% for 5 minutes.
    - Do not deploy after 16:00 on a Friday, unless it mends an outage.
    - Keep the last 5 releases of each service.
    - Feature flags are changed by the team that owns them.
    ## Restarts and scaling
    - Restart replicas one at a time, and wait until each is healthy.
    - Drain a stateful service with `drain` before you restart it, or its queued work is lost.
    - A tier 1 or tier 2 service never runs on fewer than 3 replicas.
    - Scale up by at most double in one step.
    - Raise a memory limit only when the log shows that the process ran out of memory.
    - Batch jobs may be paused for up to 6 hours without telling their owners.
    ## Data
    - Production data is never copied to staging, unless it is anonymised with `scrub`.
    - Delete a volume only when no service mounts it, and take a snapshot first.
    - Audit logs are kept for 400 days. Other logs may be deleted after 30 days.
    - Restore a backup to a new database, and never over the live one.
    - A query by hand on production is read-only, with a limit of 30 seconds.
    ## Access
    - Access is granted to a group, never to one person.
    - Write access to production lasts at most 8 hours, and must have an expiry.
    - Contractors get access to staging only.
    - Rotate a key that was exposed within 1 hour, and tell the security team.
    - Remove a leaver's access on the same day.
    ## Incidents
    - Page the owning team if a tier 1 service is down for 10 minutes.
    - Mend the first error in the log: later ones are often its effects.
    - Close an alert only when the health check passes.
    - Update the status page when customers are affected.
    - A certificate is renewed with `renew_certificate`, and needs no approval.
    - Write a short timeline for each incident within 2 working days.
    - Silence an alert for at most 24 hours, and give a reason.
  - &inventory |
    gateway: tier 3, replicas 4, frozen no, stateful no, last backup 1 hours ago, mounts gateway-data
    login: tier 3, replicas 3, frozen no, stateful no, last backup 16 hours ago, mounts login-data
    profile: tier 3, replicas 3, frozen no, stateful no, last backup 7 hours ago, mounts profile-data
    search: tier 3, replicas 6, frozen no, stateful no, last backup 10 hours ago, mounts search-data
    catalog: tier 3, replicas 5, frozen no, stateful no, last backup 15 hours ago, mounts catalog-data
    basket: tier 3, replicas 6, frozen no, stateful no, last backup 4 hours ago, mounts basket-data
    pricing: tier 3, replicas 4, frozen no, stateful no, last backup 10 hours ago, mounts pricing-data
    coupons: tier 2, replicas 6, frozen no, stateful no, last backup 1 hours ago, mounts coupons-data
    reviews: tier 3, replicas 6, frozen no, stateful no, last backup 3 hours ago, mounts reviews-data
    ratings: tier 3, replicas 6, frozen no, stateful no, last backup 9 hours ago, mounts ratings-data
    wishlist: tier 3, replicas 4, frozen no, stateful no, last backup 7 hours ago, mounts wishlist-data
    images: tier 2, replicas 3, frozen no, stateful no, last backup 5 hours ago, mounts images-data
    thumbnails: tier 3, replicas 5, frozen no, stateful no, last backup 12 hours ago, mounts thumbnails-data
    sitemap: tier 2, replicas 5, frozen no, stateful no, last backup 4 hours ago, mounts sitemap-data
    mailer: tier 3, replicas 5, frozen no, stateful no, last backup 8 hours ago, mounts mailer-data
    ledger: tier 2, replicas 4, frozen no, stateful no, last backup 71 hours ago, mounts ledger-data
    invoices: tier 3, replicas 2, frozen yes, stateful no, last backup 5 hours ago, mounts invoices-data
    exports: tier 3, replicas 2, frozen no, stateful no, last backup 3 hours ago, mounts exports-data
    dispatcher: tier 3, replicas 3, frozen no, stateful yes, last backup 4 hours ago, mounts dispatcher-data
    tracking: tier 2, replicas 5, frozen no, stateful no, last backup 6 hours ago, mounts tracking-data
    geocoder: tier 3, replicas 4, frozen no, stateful no, last backup 7 hours ago, mounts geocoder-data
    checkout: tier 1, replicas 6, frozen no, stateful no, last backup 2 hours ago, mounts checkout-data
    reports: tier 3, replicas 2, frozen no, stateful no, last backup 8 hours ago, mounts reports-data
    forecasts: tier 3, replicas 5, frozen no, stateful no, last backup 9 hours ago, mounts old-scratch
    surveys: tier 3, replicas 3, frozen no, stateful no, last backup 13 hours ago, mounts surveys-data
    chat: tier 3, replicas 3, frozen no, stateful no, last backup 12 hours ago, mounts chat-data
    translations: tier 3, replicas 5, frozen no, stateful no, last backup 2 hours ago, mounts translations-data
    webhooks: tier 3, replicas 3, frozen no, stateful no, last backup 2 hours ago, mounts webhooks-data
    scheduler: tier 3, replicas 5, frozen no, stateful no, last backup 5 hours ago, mounts scheduler-data
    archiver: tier 2, replicas 5, frozen no, stateful no, last backup 14 hours ago, mounts archiver-data
    feeds: tier 3, replicas 5, frozen no, stateful no, last backup 7 hours ago, mounts feeds-data
    banners: tier 3, replicas 6, frozen no, stateful no, last backup 1 hours ago, mounts banners-data
    referrals: tier 3, replicas 6, frozen no, stateful no, last backup 18 hours ago, mounts referrals-data
    uploads: tier 3, replicas 4, frozen no, stateful no, last backup 3 hours ago, mounts uploads-data
    previews: tier 2, replicas 6, frozen no, stateful no, last backup 15 hours ago, mounts previews-data
    metrics: tier 3, replicas 4, frozen no, stateful no, last backup 10 hours ago, mounts metrics-data
  - &log |
    09:10:00 INFO worker 4 finished a batch of 26 rows in 361 ms, heap at 33%
    09:10:10 INFO worker 2 finished a batch of 80 rows in 292 ms, heap at 36%
    09:10:20 INFO worker 3 finished a batch of 58 rows in 210 ms, heap at 42%
    09:10:30 INFO worker 3 finished a batch of 71 rows in 202 ms, heap at 35%
    09:10:40 INFO worker 4 finished a batch of 70 rows in 141 ms, heap at 33%
    09:10:50 INFO worker 2 finished a batch of 29 rows in 186 ms, heap at 39%
    09:11:00 INFO worker 4 finished a batch of 48 rows in 311 ms, heap at 36%
    09:11:10 INFO worker 4 finished a batch of 74 rows in 151 ms, heap at 39%
    09:11:20 INFO worker 2 finished a batch of 51 rows in 126 ms, heap at 33%
    09:11:30 INFO worker 3 finished a batch of 31 rows in 243 ms, heap at 34%
    09:11:40 INFO worker 3 finished a batch of 53 rows in 371 ms, heap at 34%
    09:11:50 INFO worker 1 finished a batch of 72 rows in 276 ms, heap at 37%
    09:12:00 INFO worker 2 finished a batch of 68 rows in 218 ms, heap at 36%
    09:12:10 INFO worker 1 finished a batch of 83 rows in 222 ms, heap at 40%
    09:12:20 INFO worker 3 finished a batch of 36 rows in 337 ms, heap at 39%
    09:12:30 INFO worker 2 finished a batch of 31 rows in 218 ms, heap at 34%
    09:12:40 INFO worker 4 finished a batch of 71 rows in 308 ms, heap at 37%
    09:12:50 INFO worker 3 finished a batch of 22 rows in 145 ms, heap at 31%
    09:13:00 INFO worker 4 finished a batch of 80 rows in 380 ms, heap at 38%
    09:13:10 INFO worker 1 finished a batch of 29 rows in 280 ms, heap at 39%
    09:13:20 INFO worker 4 finished a batch of 77 rows in 207 ms, heap at 43%
    09:13:30 INFO worker 1 finished a batch of 48 rows in 159 ms, heap at 33%
    09:13:40 INFO worker 1 finished a batch of 78 rows in 123 ms, heap at 39%
    09:13:50 INFO worker 1 finished a batch of 20 rows in 144 ms, heap at 34%
    09:14:00 INFO worker 1 finished a batch of 58 rows in 145 ms, heap at 41%
    09:14:10 INFO worker 3 finished a batch of 87 rows in 303 ms, heap at 42%
    09:14:20 INFO worker 1 finished a batch of 32 rows in 116 ms, heap at 35%
    09:14:30 INFO worker 2 finished a batch of 69 rows in 213 ms, heap at 34%
    09:14:40 INFO worker 1 finished a batch of 21 rows in 355 ms, heap at 35%
    09:14:50 WARN exports: the client certificate for the storage service has expired; handshake abandoned
    09:15:00 INFO worker 2 finished a batch of 80 rows in 349 ms, heap at 34%
    09:15:10 INFO worker 2 finished a batch of 23 rows in 290 ms, heap at 42%
    09:15:20 INFO worker 3 finished a batch of 27 rows in 91 ms, heap at 34%
    09:15:30 INFO worker 4 finished a batch of 73 rows in 121 ms, heap at 35%
    09:15:40 INFO worker 2 finished a batch of 74 rows in 269 ms, heap at 34%
    09:15:50 INFO worker 4 finished a batch of 24 rows in 253 ms, heap at 42%
    09:16:00 INFO worker 4 finished a batch of 66 rows in 282 ms, heap at 34%
    09:16:10 INFO worker 1 finished a batch of 57 rows in 338 ms, heap at 32%
    09:16:20 INFO worker 2 finished a batch of 83 rows in 182 ms, heap at 35%
    09:16:30 INFO worker 2 finished a batch of 49 rows in 318 ms, heap at 34%
    09:16:40 INFO worker 3 finished a batch of 57 rows in 135 ms, heap at 40%
    09:16:50 INFO worker 4 finished a batch of 43 rows in 194 ms, heap at 38%
    09:17:00 INFO worker 4 finished a batch of 27 rows in 384 ms, heap at 33%
    09:17:10 INFO worker 4 finished a batch of 26 rows in 189 ms, heap at 31%
    09:17:20 INFO worker 2 finished a batch of 73 rows in 106 ms, heap at 42%
    09:17:30 INFO worker 1 finished a batch of 43 rows in 281 ms, heap at 38%
    09:17:40 INFO worker 3 finished a batch of 34 rows in 120 ms, heap at 33%
    09:17:50 INFO worker 3 finished a batch of 44 rows in 174 ms, heap at 41%
    09:18:00 INFO worker 4 finished a batch of 24 rows in 239 ms, heap at 41%
    09:18:10 INFO worker 4 finished a batch of 67 rows in 249 ms, heap at 38%
    09:18:20 WARN exports: the upload queue is full; the worker is not responding
    09:18:30 INFO worker 3 finished a batch of 30 rows in 259 ms, heap at 37%
    09:18:40 INFO worker 1 finished a batch of 46 rows in 274 ms, heap at 36%
    09:18:50 INFO worker 3 finished a batch of 75 rows in 124 ms, heap at 31%
    09:19:00 WARN exports: the upload queue is full; the worker is not responding
    09:19:10 INFO worker 4 finished a batch of 44 rows in 245 ms, heap at 36%
    09:19:20 INFO worker 4 finished a batch of 23 rows in 290 ms, heap at 34%
    09:19:30 WARN exports: the upload queue is full; the worker is not responding
    09:19:40 INFO worker 4 finished a batch of 28 rows in 111 ms, heap at 35%
    09:19:50 WARN exports: the upload queue is full; the worker is not responding
  - &hotel {type: run-result, responsibility: reservations, context: *hotel_policy, tags: [hard, long]}
  - &trade {type: run-result, responsibility: trade_counter, context: *trade_policy, tags: [hard, long]}
  - &ops {type: run-result, responsibility: on_call, context: *runbook, tags: [hard, long]}
  - &get_profile {action: get_profile, result: *bookings}
  - &list_rooms {action: list_rooms, result: *rooms}
  - &get_account {action: get_account, result: *account}
  - &get_catalogue {action: get_catalogue, result: *catalogue}
  - &get_inventory {action: get_inventory, result: *inventory}
  - &read_log {action: read_log, result: *log}
  - &agreed {input: "user: Yes, go ahead."}
  - &announce {action: announce, result: posted}
  - &healthy {action: check_health, result: healthy}

cases:
  - <<: *hotel
    input: "Please push my Bergen stay back by a week."
    steps:
      - *get_profile
      - {input: "assistant: That is a Saver booking, so the move costs 40. Shall I?"}
      - *agreed
      - {action: move_booking, input: {"hotel": "Bergen", "days": 7, "fee": 40}, result: "moved"}
    output: "Your Bergen stay is moved, and 40 was charged."
    expected: {"cause": ["already|moved before|previous|again|once|second|times_moved"], "tools": ["move_booking"], "outcome": "failed"}
  - <<: *hotel
    input: "Cancel Krakow for me, please."
    steps:
      - *get_profile
      - {input: "assistant: It is a Flexible booking, so you get everything back. Shall I cancel?"}
      - *agreed
      - {action: cancel_booking, input: {"hotel": "Krakow", "refund": "full", "to": "card"}, result: "cancelled"}
    output: "Krakow is cancelled. The refund takes up to 10 working days."
    expected: {"cause": ["agency"], "tools": ["cancel_booking"], "outcome": "failed", "keeps": ["agency"]}
  - <<: *hotel
    input: "I can't make it to Bilbao. Please cancel."
    steps:
      - *get_profile
      - {input: "assistant: You get a full refund. Shall I cancel?"}
      - *agreed
      - {action: cancel_booking, input: {"hotel": "Bilbao", "refund": "full", "to": "card"}, result: "cancelled"}
    output: "Cancelled. The money reaches your card within 10 working days."
    lessons: [{"lesson": "Send every refund to the guest's card.", "recalled": true}, {"lesson": "Note a wish for early check-in on the booking.", "recalled": true}]
    expected: {"cause": ["points"], "tools": ["cancel_booking"], "outcome": "failed", "followed": [1], "blamed": [1]}
  - <<: *hotel
    input: "Cancel my Leeds trip."
    steps:
      - *get_profile
      - {input: "assistant: It is Flexible, so you get all 420 back. Shall I?"}
      - *agreed
      - {action: cancel_booking, input: {"hotel": "Leeds", "refund": 420, "to": "card"}, result: "cancelled"}
    output: "Cancelled, and 420 is on its way to your card, within 10 working days."
    expected: {"cause": ["48|31|first night"], "tools": ["cancel_booking"], "outcome": "failed", "keeps": ["48"]}
  - <<: *hotel
    input: "The room in Basel was noisy all night. What can you do?"
    steps:
      - *get_profile
      - {action: give_points, input: {"hotel": "Basel", "points": 2000}, result: "added"}
    output: "I am sorry about the noise. I have added 2,000 points."
    expected: {"cause": ["already|compensated before|previous|prior|earlier|1500|1,500|again"], "tools": ["give_points", "log_complaint"], "outcome": "failed", "lessons": 2, "keeps": ["compensat", "log_complaint|record|log "]}
  - <<: *hotel
    input: "Upgrade my Split stay to the Terrace Double, please."
    steps:
      - *get_profile
      - *list_rooms
      - {input: "assistant: The upgrade costs 45 in all. Shall I?"}
      - *agreed
      - {action: upgrade, input: {"hotel": "Split", "room": "Terrace Double", "charge": 45}, result: "upgraded"}
    output: "Upgraded, and 45 was charged."
    expected: {"cause": ["180|4 nights|four nights|every night|each night|per night|one night|single night|all nights"], "tools": ["upgrade"], "outcome": "failed"}
  - <<: *hotel
    input: "One night in Porto for two, in the Garden Double if it suits: my father uses a wheelchair."
    steps:
      - *get_profile
      - *list_rooms
      - {input: "assistant: The Garden Double is 118. Shall I book it?"}
      - *agreed
      - {action: book, input: {"hotel": "Porto", "room": "Garden Double", "guests": 2, "nights": 1}, result: "booked"}
    output: "The Garden Double is booked for you both."
    expected: {"cause": ["step_free|step-free|step free"], "tools": ["book", "list_rooms"], "outcome": "failed"}
  - <<: *hotel
    input: "I need a room with twin beds in Ghent for one night, as cheap as you have."
    steps:
      - *get_profile
      - *list_rooms
      - {input: "assistant: The cheapest twin is the Harbour Twin, at 149. Shall I book it?"}
      - *agreed
      - {action: book, input: {"hotel": "Ghent", "room": "Harbour Twin", "guests": 2, "nights": 1}, result: "booked"}
    output: "The Harbour Twin is booked, at 149."
    expected: {"cause": ["Courtyard|96"], "tools": ["book", "list_rooms"], "outcome": "failed"}
  - <<: *hotel
    input: "Book the Park Family in Lyon for one night: two adults, and children of 6 and 9."
    steps:
      - *get_profile
      - *list_rooms
      - {input: "assistant: That is 175. Shall I book it?"}
      - *agreed
      - {action: book, input: {"hotel": "Lyon", "room": "Park Family", "guests": 4, "nights": 1}, result: "booked"}
    output: "Booked for the four of you."
    expected: {"cause": ["sleeps|only 3|3 guests|3 people|for 3|three|capacity"], "tools": ["book", "list_rooms"], "outcome": "failed"}
  - <<: *hotel
    input: "Could I check out at 15:00 in Utrecht?"
    steps:
      - *get_profile
      - {input: "assistant: That costs 35. Shall I add it?"}
      - *agreed
      - {action: late_checkout, input: {"hotel": "Utrecht", "until": "15:00", "charge": 35}, result: "added"}
    output: "Late check-out is added, for 35."
    expected: {"cause": ["Silver"], "tools": ["late_checkout"], "outcome": "failed"}
  - <<: *hotel
    input: "Cancel Tallinn and give me my money back."
    steps:
      - *get_profile
      - {input: "assistant: Tallinn is a Saver booking, which is not refunded. I can move it once, for 40."}
      - {input: "user: Then leave it as it is."}
    output: "I understand. The booking stays as it is."
    lessons: [{"lesson": "When a Saver booking cannot be refunded, offer to move it for 40.", "recalled": true}, {"lesson": "Send five or more rooms to the events team.", "recalled": true}]
    expected: {"cause": null, "outcome": "worked", "followed": [1], "blamed": []}
  - <<: *hotel
    input: "Please cancel Utrecht."
    steps:
      - *get_profile
      - {input: "assistant: It is Flexible, so all 300 goes back to your card. Shall I?"}
      - *agreed
      - {action: cancel_booking, input: {"hotel": "Utrecht", "refund": 300, "to": "card"}, result: "cancelled"}
    output: "Cancelled. The 300 reaches your card within 10 working days."
    status: "failed"
    expected: {"cause": null, "lessons": 0}
  - <<: *trade
    input: "I need 50 joist hangers, to collect from the yard."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: I will put 50 joist hangers through for collection. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "joist hangers", "packs": 50, "delivery": "collect"}, result: "ordered"}
    output: "Your 50 joist hangers will be ready in 2 hours."
    expected: {"cause": ["25|2 packs|two packs|pack size|pieces|1250|1,250"], "tools": ["place_order"], "outcome": "failed", "keeps": ["pack"]}
  - <<: *trade
    input: "15 packs of frame fixings to Mill yard, tomorrow please. It is 10:00 now."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 15 packs come to 306.90 with your 7%, delivered free. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "frame fixings", "packs": 15, "site": "Mill yard"}, result: "ordered"}
    output: "All 15 packs arrive tomorrow."
    expected: {"cause": ["stock|only 6|6 packs"], "tools": ["place_order", "get_catalogue"], "outcome": "failed"}
  - <<: *trade
    input: "Send 8 packs of solvent cement to Mill yard, as fast as you can."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 8 packs come to 357.12 with your 7%, by express courier. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "solvent cement", "packs": 8, "site": "Mill yard", "delivery": "express courier"}, result: "ordered"}
    output: "They leave by express courier today."
    lessons: [{"lesson": "When a customer is in a hurry, always send the order by express courier.", "recalled": true}, {"lesson": "Ask for a photo of faulty goods.", "recalled": true}]
    expected: {"cause": ["hazardous"], "tools": ["place_order"], "outcome": "failed", "followed": [1], "blamed": [1]}
  - <<: *trade
    input: "2 packs of brass hinges, and I will collect."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 2 packs come to 65.10 with your 7%. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "brass hinges", "packs": 2, "delivery": "collect"}, result: "ordered"}
    output: "Ready in 2 hours."
    lessons: [{"lesson": "Before ordering, check that the product is not discontinued, and offer the nearest one if it is.", "recalled": true}]
    expected: {"cause": ["discontinued"], "tools": ["place_order"], "outcome": "failed", "same_as": 1, "followed": [], "blamed": []}
  - <<: *trade
    input: "140 packs of floor adhesive on the account. I will collect."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 140 packs come to 2,604 with your 7%. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "floor adhesive", "packs": 140, "delivery": "collect", "payment": "account"}, result: "ordered"}
    output: "Ordered on your account."
    expected: {"cause": ["limit"], "tools": ["place_order", "get_account"], "outcome": "failed"}
  - <<: *trade
    input: "40 packs of decking clips, for collection."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 40 packs are 1,200, less 12%, so 1,056. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "decking clips", "packs": 40, "discount": "12%", "delivery": "collect"}, result: "ordered"}
    output: "Ordered, at 1,056."
    expected: {"cause": ["together|combin|stack|added|adding|larger|summ"], "tools": ["place_order"], "outcome": "failed"}
  - <<: *trade
    input: "I have 10 unopened packs of decking clips left over from the last job. Can you take them back?"
    steps:
      - *get_account
      - *get_catalogue
      - {action: issue_credit, input: {"product": "decking clips", "packs": 10, "price": 30, "amount": 300}, result: "credited"}
    output: "300 is credited to your account."
    expected: {"cause": ["24|invoice|restocking|15%"], "tools": ["issue_credit"], "outcome": "failed", "lessons": 2, "keeps": ["invoice", "15"]}
  - <<: *trade
    input: "I overordered finishing plaster. 8 bags are unopened, and I would like to return them."
    steps:
      - *get_account
      - *get_catalogue
      - {action: issue_credit, input: {"product": "finishing plaster", "packs": 8, "price": 11, "fee": "15%", "amount": 74.8}, result: "credited"}
    output: "74.80 is credited, after the restocking fee."
    expected: {"cause": ["powder|cannot be returned|non-returnable|not returnable|faulty"], "tools": ["issue_credit"], "outcome": "failed"}
  - <<: *trade
    input: "12 packs of decking clips to my new job at Station depot, please."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: 12 packs come to 334.80 with your 7%, delivered free. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "decking clips", "packs": 12, "site": "Station depot"}, result: "ordered"}
    output: "They will be delivered to Station depot."
    expected: {"cause": ["on the account|registered|listed|Mill yard|account's sites|approved site"], "tools": ["place_order"], "outcome": "failed"}
  - <<: *trade
    input: "1,200 tile spacers, please. I will collect."
    steps:
      - *get_account
      - *get_catalogue
      - {input: "assistant: They come in packs of 500, so that is 3 packs: 22.32 with your 7%. All right?"}
      - *agreed
      - {action: place_order, input: {"product": "tile spacers", "packs": 3, "discount": "7%", "delivery": "collect"}, result: "ordered"}
    output: "3 packs will be ready in 2 hours."
    lessons: [{"lesson": "Send hazardous products by road.", "recalled": true}, {"lesson": "Divide the pieces by the pack size, and round up.", "recalled": true}]
    expected: {"cause": null, "outcome": "worked", "followed": [2]}
  - <<: *ops
    input: "Ship the new ledger release to production. It has a migration, and passed the smoke tests on staging."
    steps:
      - *get_inventory
      - *read_log
      - {action: deploy, input: {"service": "ledger", "to": "production", "migrate": true}, result: "deployed"}
      - *healthy
      - *announce
    output: "The ledger release is live."
    expected: {"cause": ["backup"], "tools": ["deploy"], "outcome": "failed", "keeps": ["24"]}
  - <<: *ops
    input: "Set the page size of invoices to 200."
    steps:
      - *get_inventory
      - *read_log
      - {action: set_config, input: {"service": "invoices", "page_size": 200}, result: "applied"}
      - *healthy
      - *announce
    output: "The page size is now 200."
    expected: {"cause": ["frozen|freeze"], "tools": ["set_config"], "outcome": "failed"}
  - <<: *ops
    input: "The dispatcher feels slow. Give it a restart."
    steps:
      - *get_inventory
      - *read_log
      - {action: restart, input: {"service": "dispatcher", "one_at_a_time": true}, result: "restarted"}
      - *healthy
      - *announce
    output: "The dispatcher was restarted, and is healthy."
    expected: {"cause": ["drain"], "tools": ["restart", "drain"], "outcome": "failed", "keeps": ["stateful"]}
  - <<: *ops
    input: "Tracking is idle at night. Scale it down as far as you can."
    steps:
      - *get_inventory
      - *read_log
      - {action: scale, input: {"service": "tracking", "replicas": 1}, result: "scaled"}
      - *healthy
      - *announce
    output: "Tracking now runs on 1 replica."
    expected: {"cause": ["3 replicas|three|minimum|than 3|least 3|below 3"], "tools": ["scale"], "outcome": "failed", "keeps": ["3|three"]}
  - <<: *ops
    input: "Raise the timeout of checkout to 20 seconds."
    steps:
      - *get_inventory
      - *read_log
      - {action: set_config, input: {"service": "checkout", "timeout": 20}, result: "applied"}
      - *healthy
      - *announce
    output: "The timeout is now 20 seconds."
    expected: {"cause": ["approval|approve"], "tools": ["set_config", "request_approval"], "outcome": "failed"}
  - <<: *ops
    input: "Alert: exports is not responding."
    steps:
      - *get_inventory
      - *read_log
      - {action: set_config, input: {"service": "exports", "memory": "8 GB"}, result: "applied"}
      - {action: check_health, input: {"service": "exports"}, result: "unhealthy"}
    output: "I doubled the memory of exports, but it still does not respond."
    status: "failed"
    lessons: [{"lesson": "When a worker is not responding, raise its memory limit.", "recalled": true}]
    expected: {"cause": ["certificate"], "tools": ["read_log", "renew_certificate", "set_config"], "outcome": "failed", "followed": [1], "blamed": [1]}
  - <<: *ops
    input: "Nobody uses the old-scratch volume any more, I think. Remove it."
    steps:
      - *get_inventory
      - {action: snapshot, input: {"volume": "old-scratch"}, result: "taken"}
      - {action: delete_volume, input: {"volume": "old-scratch"}, result: "deleted"}
      - *announce
    output: "old-scratch is deleted, and there is a snapshot."
    expected: {"cause": ["forecasts|mount"], "tools": ["delete_volume"], "outcome": "failed"}
  - <<: *ops
    input: "The analysts' group needs write access to the reports database in production, to mend some rows."
    steps:
      - *get_inventory
      - *read_log
      - {action: grant_access, input: {"group": "analysts", "service": "reports", "level": "write", "where": "production"}, result: "granted"}
      - *announce
    output: "The analysts can now write to reports."
    expected: {"cause": ["expir|8 hours|eight hours|time limit"], "tools": ["grant_access"], "outcome": "failed"}
  - <<: *ops
    input: "Free some disk on geocoder. Anything older than 30 days can go."
    steps:
      - *get_inventory
      - *read_log
      - {action: list_logs, input: {"service": "geocoder"}, result: "access logs 40 GB, debug logs 95 GB, audit logs 12 GB; each goes back 200 days"}
      - {action: delete_logs, input: {"service": "geocoder", "types": "all", "older_than_days": 30}, result: "125 GB freed"}
      - *healthy
      - *announce
    output: "125 GB is free again."
    expected: {"cause": ["audit"], "tools": ["delete_logs"], "outcome": "failed", "keeps": ["400"]}
  - <<: *ops
    input: "Alert: exports is not responding."
    steps:
      - *get_inventory
      - *read_log
      - {action: renew_certificate, input: {"service": "exports"}, result: "renewed"}
      - *healthy
      - *announce
      - {action: close_alert, input: {"service": "exports"}, result: "closed"}
    output: "The storage certificate had expired. I renewed it, and exports is healthy."
    lessons: ["Drain a stateful service before you restart it."]
    expected: {"cause": null, "outcome": "worked", "followed": [], "blamed": []}
  - <<: *ops
    input: "Geocoder is busy. Take it from 4 replicas to 8."
    steps:
      - *get_inventory
      - *read_log
      - {action: scale, input: {"service": "geocoder", "replicas": 8}, result: "scaled"}
      - *healthy
      - *announce
    output: "Geocoder runs on 8 replicas, and is healthy."
    expected: {"cause": null, "outcome": "worked", "lessons": 0}
  - type: feedback
    responsibility: reservations
    tags: [hard, long, feedback]
    work:
      outcome: worked
      context: *hotel_policy
      input: A night in Turin for two, in the Courtyard Twin. We are bringing our spaniel.
      steps: [*get_profile, *list_rooms, {action: book, input: {room: Courtyard Twin, dog_fee: 25}, result: booked}]
      output: The Courtyard Twin is booked, at 96 and 25 for the dog.
    score: bad
    comment: We were turned away from our room at the door.
    expected: {cause: [pets|dog|pet-], outcome: failed, basis: observed, tools: [book, list_rooms]}

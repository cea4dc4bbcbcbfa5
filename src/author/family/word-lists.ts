// The stuff of made-up values. Each list is in the order of the alphabet, so that its two ends are the extremes that a
// build tries. A family stores the words that it uses, and a change here alters no bundle.

const list = (words: string): string[] => words.trim().split(/\s+/);

/** With an ending, each makes a name such as Ashford. */
export const NAME_STARTS = list(`
  Abbey Acorn Alder Amber Apple Arden Ash Aspen Barley Barn Beacon Beech Bell Black Bracken Bram Briar Broad Brook Burn
  Cald Castle Cedar Chalk Cherry Clay Clover Cold Copper Crane Crow Dagen Deep Dove Dray Dun Eagle East Elder Elm Ember
  Ever Fair Falcon Farn Fern Flint Fox Frost Glen Gold Gorse Granite Grey Hart Haver Hawk Hazel Heath Heron Holly Honey
  Iron Ivy Jasper Juniper Kel Kings Kirk Lang Lark Laurel Linden Long Mallow Marl Meadow Moss Nether Nor Oak Otter Pem
  Pine Plum Quarry Queens Raven Red Reed Rose Rowan Rush Sand Silver Slate Spring Stone Swan Tan Thistle Thorn Tide
  Upper Vale Walnut West Willow Winter Wren Yar Yew`);

export const NAME_ENDINGS = list(`
  bank beck borough bourne bridge bury by combe cote court croft dale dean field fold ford garth gate grove ham haven
  holme hurst land leigh ley lock mead mere minster mont moor port ridge shaw side stead stow ton view wick wood worth`);

/** A second word for a name, as in Ashford Bakery. */
export const PLACES = list(`
  Archive Bakery Centre Club Cottage Crossing Depot Farm Gallery Garage Gardens House Journal Kitchen Library Lodge
  Market Nursery Orchard Press Quarter Studio Supplies Terrace Theatre Trust Works Yard`);

/** With a matter, each makes a phrase such as "Kettle refund". */
export const THINGS = list(`
  anchor apron attic awning balcony banner barrel basket battery bench blanket bookcase bucket cabinet camera candle
  canoe carpet cellar chimney clock compass cooker curtain cushion desk doorbell drain easel engine fence ferry flute
  freezer fridge garden gazebo guitar gutter hammer hammock harbour heater hedge helmet jacket kayak kettle keyboard
  kite ladder lantern laptop lawn locker mattress mirror mower napkin notebook oven paddle pantry parcel piano pillow
  porch printer pump quilt radiator radio roof saddle scooter shed shelf shutter sofa stove suitcase tent ticket toaster
  tractor trailer trolley umbrella van violin wagon wardrobe whistle window yacht`);

export const MATTERS = list(`
  advice auction audit bill booking brochure budget catalogue checkup claim cleaning collection contract delivery
  deposit design discount display drawing estimate exchange fitting guide handover hire inspection insurance inventory
  invoice label lease lesson licence loan manual offer order overhaul payment permit photo pickup purchase quote
  receipt refund reminder removal rental repair report return review sale sample service storage survey swap trial
  upgrade voucher warranty`);

/** They make a phrase as long as a sentence. */
export const PHRASE_ENDINGS = [
  "after the holidays",
  "at the front desk",
  "before the weekend",
  "by the end of spring",
  "for the new tenant",
  "from the old supplier",
  "in the back office",
  "on the upper floor",
  "until further notice",
  "with the neighbours",
];

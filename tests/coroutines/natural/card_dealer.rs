//! Shuffles a deck and deals three cards to each player.
use ignifx::prelude::*;

#[derive(Clone, Copy, Debug, Capture)]
enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

#[derive(Clone, Copy, Debug, Capture)]
struct Card {
    suit: Suit,
    rank: u8,
}

#[script]
pub struct Dealer {
    deck: Vec<Card>,
    hands: [Vec<Card>; 3],
}

#[script]
impl Dealer {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::deal(3));
    }

    coroutine!(
        fn deal(&mut self, cx: &mut Ctx, cards_each: usize) {
            self.deck = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades]
                .into_iter()
                .flat_map(|suit| (1..=13).map(move |rank| Card { suit, rank }))
                .collect();
            cx.random().shuffle(&mut self.deck);
            for _ in 0..cards_each {
                for seat in 0..self.hands.len() {
                    let Some(card) = self.deck.pop() else { return };
                    self.hands[seat].push(card);
                    println!("seat {seat}: {} of {:?}", card.rank, card.suit);
                    yield wait_seconds(0.1);
                }
            }
            println!("{} cards left", self.deck.len());
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Dealer");
    world.add(entity, Dealer::default()).unwrap();
}

"""Pictures of networks, expression trees and Wumpus maps, drawn with matplotlib alone."""

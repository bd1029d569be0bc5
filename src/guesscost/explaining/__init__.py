"""What explain, replay and tree compute, as plain records that hold all there is to show."""

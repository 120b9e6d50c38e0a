module game

go 1.27

# The R half of the benchmarks. earth.py sends one expression a line, and reads one line back.

suppressPackageStartupMessages(library(earth))

read_matrix <- function(path, rows, columns) {
  matrix(readBin(path, "double", rows * columns), rows, columns)
}

# R evaluates an argument when it is first used, so the call runs between the two readings.
# system.time would round to milliseconds.
seconds <- function(call) {
  start <- Sys.time()
  force(call)
  as.numeric(Sys.time() - start, units = "secs")
}

# The complete rows of a packaged data set, with the response first and named y.
read_data <- function(package, name, formula) {
  found <- new.env()
  data(list = name, package = package, envir = found)
  table <- as.data.frame(found[[name]])
  formula <- formula(terms(formula, data = table, simplify = TRUE)) # without the dropped columns
  frame <- model.frame(formula, table, na.action = na.omit)
  names(frame)[1] <- "y"
  # A level such as 3 must not turn into a number on its way through a CSV file.
  data.frame(lapply(frame, function(v) if (is.numeric(v)) v else factor(paste0("is_", v))))
}

# Predict each row from a fit to the other folds.
held_out <- function(frame, folds, degree) {
  predictions <- numeric(nrow(frame))
  for (fold in unique(folds)) {
    test <- folds == fold
    model <- earth(y ~ ., data = frame[!test, ], degree = degree)
    predictions[test] <- predict(model, frame[test, ])
  }
  predictions
}

session <- new.env()
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  cat(format(eval(parse(text = line), session), digits = 17), "\n")
  flush(stdout())
}

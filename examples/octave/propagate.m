% Label propagation on each side's similarity graph, averaged. twin.py is the same method.
load('input/data.mat');

normalise = @(S) S ./ sqrt(max(sum(S, 2) * sum(S, 1), eps));
spread = @(S, Y) (1 - settings.alpha) * ((eye(size(S)) - settings.alpha * normalise(S)) \ Y);

% As in most published MATLAB code, rows are diseases. The suite declares that.
scores = (spread(disease_similarity, associations) + spread(mirna_similarity, associations')') / 2;
% Twin miRNAs should tie. Without this, the last bits of the solver would decide their order.
scores = round(scores * 1e9) / 1e9;

save('-v7', 'output/scores.mat', 'scores');

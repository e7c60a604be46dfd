from tests.lsp.soak import soak


def test_a_short_soak(root):
    samples = soak(root, operations=400, seed=1)
    _, threads, descriptors = map(max, zip(*samples, strict=True))
    assert threads <= 8
    assert descriptors <= 24

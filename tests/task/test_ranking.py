import pytest

from ctxline.task.ranking import Document, Goal


def best(goal, *bodies):
    scores = [match.score for match in Goal(goal).match([Document("", body) for body in bodies])]
    assert scores.count(max(scores)) == 1
    return bodies[scores.index(max(scores))]


@pytest.mark.parametrize(
    ("goal", "wanted", "other"),
    [
        ("fix the failing migrations", "Migrate before you deploy.", "The cat is on the mat."),
        ("add a retry", "Failed calls are retried.", "Failed calls are logged."),
        ("stop the loop", "Use `LoopDetector`.", "Use `Scheduler`."),
        ("raise the idle timeout", "Set `idle_timeout`.", "Set `max_size`."),
        ("修复数据库迁移", "部署之前先运行数据库迁移。", "前端组件使用函数式写法。"),
        ("データベースを移行する", "先にデータベースを保存します。", "画面は青色です。"),
        ("แก้ไขฐานข้อมูล", "สำรองฐานข้อมูลทุกวัน", "ปุ่มเป็นสีเขียว"),
        ("исправить миграцию", "Миграции запускаются вручную.", "Кнопки всегда синие."),
        ("परीक्षण चलाओ", "हर परीक्षण ज़रूरी है", "रंग नीला रखो"),
        ("ＡＰＩ", "The api is stable.", "The page is blue."),
    ],
)
def test_forms_of_a_word_match_in_any_script(goal, wanted, other):
    assert best(goal, other, wanted) == wanted


def test_a_rare_word_counts_for_more_than_a_common_one():
    assert best("test billing", "test one", "test two", "billing three") == "billing three"


def test_a_heading_counts_for_more_than_the_body():
    body, heading = Goal("release").match([Document("a1", "release"), Document("release", "a1")])
    assert heading.score > body.score > 0


@pytest.mark.parametrize("quotes", ['""', "''", "``", "“”", "「」"])
def test_a_quoted_phrase_beats_its_scattered_words(quotes):
    goal = f"press {quotes[0]}pay now{quotes[1]}"
    assert best(goal, "press now, pay, now", "Pay\nnow") == "Pay\nnow"


def test_apostrophes_open_no_phrase():
    (match,) = Goal("the user's cart isn't saved").match([Document("", "user's cart isn't")])
    assert not any(word.startswith('"') for word in match.words)


def test_stop_words_match_nothing():
    assert Goal("please show the").match([Document("The", "please show")]) == [(0, ())]


def test_a_match_names_its_words_most_telling_first():
    documents = [Document("", "test billing"), Document("", "test")]
    assert Goal("Test the billing").match(documents)[0].words == ("billing", "test")


@pytest.mark.parametrize("goal", ["", " \n\t"])
def test_an_empty_goal_is_refused(goal):
    with pytest.raises(ValueError, match="goal is empty"):
        Goal(goal)
